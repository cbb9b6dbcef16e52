#include "dialect/Transforms/Decomposition/Decompose.h"

#include "dialect/Builder/Failure.h"
#include "dialect/Support/Errors.h"

using namespace mlir;

namespace mps {

#define MPS_DECOMPOSITION(Name)                                                \
  void add##Name##Decompositions(DecompositionTable &table);
#include "dialect/IR/Families.def"

const DecompositionTable &DecompositionTable::get() {
  static const DecompositionTable table = [] {
    DecompositionTable all;
#define MPS_DECOMPOSITION(Name) add##Name##Decompositions(all);
#include "dialect/IR/Families.def"
    return all;
  }();
  return table;
}

FailureOr<SmallVector<Value>> DecompositionTable::expand(Operation *op) const {
  GraphBuilder builder(op);
  SmallVector<Value> values;
  try {
    Terms terms = rules.at(op->getName().getStringRef())(builder, op);
    for (auto [term, result] : llvm::zip(terms, op->getResults()))
      values.push_back(
          term.cast(elementTypeOf(result)).reshape(extentsOf(result)));
  } catch (const BuildFailure &problem) {
    if (!builder.hasFailed())
      return emitUnsupported(op) << "cannot be expanded: " << problem.message;
  }
  if (builder.hasFailed())
    return failure();
  return values;
}

} // namespace mps
