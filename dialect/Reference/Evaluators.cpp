#include "dialect/Reference/Evaluators.h"

using namespace mlir;

namespace mps {

#define MPS_REFERENCE(Name) void add##Name##Evaluators(EvaluatorTable &table);
#include "dialect/IR/Families.def"

const EvaluatorTable &EvaluatorTable::get() {
  static const EvaluatorTable table = [] {
    EvaluatorTable all;
#define MPS_REFERENCE(Name) add##Name##Evaluators(all);
#include "dialect/IR/Families.def"
    return all;
  }();
  return table;
}

void EvaluatorTable::addElementwise(StringRef mnemonic, Formula formula) {
  evaluators[("mps." + mnemonic).str()] = [formula](const Operands &in,
                                                    Operation *op) {
    SmallVector<Grid> operands = llvm::map_to_vector(
        op->getOperands(), [&](Value operand) { return in.at(operand); });
    Type type = elementTypeOf(op->getOperands().back());
    return Results{
        generateInRuns(op->getResult(0), [&](const Index &first,
                                             MutableArrayRef<Element> run) {
          size_t count = operands.size();
          SmallVector<Element, 0> elements(run.size() * count, 0.0);
          for (auto [k, operand] : llvm::enumerate(operands)) {
            int64_t start = operand.getOffset(first),
                    pitch = operand.getPitch(std::ssize(first) - 1,
                                             std::ssize(first));
            // Reals are made in place, as copying a new element stalls.
            bool isReal = isa<FloatType>(operand.getElementType());
            for (int64_t i : llvm::seq(std::ssize(run))) {
              Element *place = &elements[i * count + k];
              if (isReal)
                std::construct_at(place, operand.getReals()[start + i * pitch]);
              else
                *place = operand.atOffset(start + i * pitch);
            }
          }
          for (size_t i : llvm::seq(run.size()))
            run[i] = formula(ArrayRef(elements).slice(i * count, count), type);
        })};
  };
}

const EvaluatorTable::Evaluator *EvaluatorTable::find(Operation *op) const {
  auto entry = evaluators.find(op->getName().getStringRef());
  return entry == evaluators.end() ? nullptr : &entry->second;
}

void forEachAlong(ArrayRef<int64_t> shape, ArrayRef<int64_t> axes, Index index,
                  function_ref<void(const Index &)> visit) {
  Shape extents;
  for (int64_t axis : axes)
    extents.push_back(shape[axis]);
  forEachIndex(extents, [&](const Index &along) {
    for (auto [axis, position] : llvm::zip(axes, along))
      index[axis] = position;
    visit(index);
  });
}

} // namespace mps
