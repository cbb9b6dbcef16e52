#include "dialect/Import/CoreML/Network/Layer.h"

#include "dialect/IR/ElementwiseOps.h"
#include "dialect/IR/StructureOps.h"

using namespace mlir;

namespace mps::coreml {

/// Null unless `x` is a cast of integers, or a small constant of whole numbers.
static Term findIntegers(Term x) {
  GraphBuilder &builder = x.getBuilder();
  if (auto cast = x.getValue().getDefiningOp<CastOp>()) {
    Term source = builder.get(cast->getOperand(0));
    return source.isFloat() ? Term() : source;
  }
  std::optional<SmallVector<double>> numbers = x.getFloats();
  if (!numbers || x.rank() > 1 || llvm::any_of(*numbers, [](double number) {
        return number != std::trunc(number) || std::abs(number) > 0x1p31 ||
               (number == 0 && std::signbit(number));
      }))
    return {};
  return builder.ints(llvm::to_vector_of<int64_t>(*numbers)).reshape(x.shape());
}

Term Layer::input(size_t index) const {
  require(has(index), "has too few inputs");
  return inputs[index];
}

Term Layer::integers(size_t index) const { return cargo(index).toIndex(); }

Term Layer::truth(size_t index) const {
  Term x = cargo(index);
  return x.type().isInteger(1) ? x : x != 0;
}

Term Layer::cargo(size_t index) const {
  Term exact = findIntegers(input(index));
  return exact ? exact : input(index);
}

Terms Layer::tighten(ArrayRef<Term> operands) const {
  require(!operands.empty(), "has too few inputs");
  Terms exact;
  for (Term operand : operands) {
    Term integers = findIntegers(operand);
    if (!integers || !integers.isShortList())
      return Terms(operands);
    exact.push_back(integers.toIndex());
  }
  return exact;
}

StringRef nameCase(int64_t code, ArrayRef<StringRef> names) {
  if (code < 0 || code >= std::ssize(names))
    refuse("the mode " + Twine(code));
  return names[code];
}

Term onImages(Term x, function_ref<Term(Term)> convert) {
  if (x.ofRank(3, maxRank).rank() == 4)
    return convert(x);
  if (x.rank() == 3)
    return convert(x.unsqueeze(0)).squeeze(0);
  Term leading = x.dims(0, -3);
  Term y = convert(x.reshape({leading.product(), x.dims(-3)}));
  return y.reshape({leading, y.dims(1)});
}

} // namespace mps::coreml
