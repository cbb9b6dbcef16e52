#include "dialect/Import/StableHlo/Body.h"
#include "dialect/Import/StableHlo/Scope.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace mps::stablehlo {

Body::Body(const Scope &outer, Region &region, bool seesOuterValues)
    : outer(&outer), block(region.hasOneBlock() ? &region.front() : nullptr),
      seesOuterValues(seesOuterValues) {
  require(block && !block->empty() &&
              block->back().getName().getStringRef().ends_with(".return"),
          "needs a body of one block that ends in a return");
}

Terms Body::inlineHere(ArrayRef<Term> arguments) const {
  return outer->nest(seesOuterValues, /*onElements=*/false)
      .convert(*block, arguments, block->back().getOperands());
}

Terms Body::inlineAsRegion(ArrayRef<Term> arguments) const {
  Terms &guards = outer->getSource().guards;
  llvm::SaveAndRestore own(guards, Terms());
  Terms results = inlineHere(arguments);
  if (!guards.empty() && results.empty())
    refuse("a check in a body that has no result");
  for (Term guard : guards)
    results[0] = select(guard, results[0], results[0]);
  return results;
}

Terms Body::map(ArrayRef<Term> arguments, ValueRange wanted) const {
  return outer->nest(seesOuterValues, /*onElements=*/true)
      .convert(*block, arguments,
               wanted.empty() ? ValueRange(block->back().getOperands())
                              : wanted);
}

Term Body::promote(Term x, unsigned index) const {
  SmallVector<RankedTensorType> types = listTensors(block->getArgumentTypes());
  require(index < types.size(), "its body has too few arguments");
  if (isQuantized(types[index]))
    refuse("a body on quantised numbers");
  return x.cast(getStorageType(types[index], x.getBuilder()));
}

StringRef Body::getCombiner() const {
  if (block->getNumArguments() != 2 || block->back().getNumOperands() != 1)
    return "";
  Value result = block->back().getOperand(0), first = block->getArgument(0),
        second = block->getArgument(1);
  if (result == first || result == second)
    return result == first ? "first" : "second";
  Operation *op = result.getDefiningOp();
  if (!op || op->getNumOperands() != 2 ||
      !op->getName().getStringRef().starts_with("stablehlo."))
    return "";
  StringRef name = op->getName().stripDialect();
  bool isInOrder = op->getOperand(0) == first && op->getOperand(1) == second,
       isSwapped = op->getOperand(0) == second && op->getOperand(1) == first;
  return isInOrder || (isSwapped && name != "subtract") ? name : "";
}

} // namespace mps::stablehlo
