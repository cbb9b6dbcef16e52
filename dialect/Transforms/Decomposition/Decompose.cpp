#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

#define MPS_DECOMPOSITION(Name)                                                \
  void add##Name##Decompositions(DecompositionTable &table);
#include "dialect/IR/Families.def"

Term DecompositionBuilder::widen(Value operand) {
  return get(operand).cast(getWideType(elementTypeOf(operand)));
}

const DecompositionTable &DecompositionTable::get() {
  static const DecompositionTable table = [] {
    DecompositionTable all;
#define MPS_DECOMPOSITION(Name) add##Name##Decompositions(all);
#include "dialect/IR/Families.def"
    return all;
  }();
  return table;
}

SmallVector<Value> DecompositionTable::expand(Operation *op) const {
  DecompositionBuilder builder(op);
  Results terms = rules.at(op->getName().getStringRef())(builder, op);
  SmallVector<Value> values;
  for (auto [term, result] : llvm::zip(terms, op->getResults()))
    values.push_back(term.cast(elementTypeOf(result)).reshape(shapeOf(result)));
  return values;
}

} // namespace mps
