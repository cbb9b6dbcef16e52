#include "tools/mps-debug/Stepping/Masks.h"

#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace mps::debug {

static constexpr StringLiteral passingOps[] = {"add",
                                               "band_part",
                                               "broadcast_to",
                                               "cast",
                                               "clamp",
                                               "concat",
                                               "divide",
                                               "dynamic_slice",
                                               "expand_dims",
                                               "gather",
                                               "identity",
                                               "maximum",
                                               "maximum_with_nan_propagation",
                                               "minimum",
                                               "minimum_with_nan_propagation",
                                               "multiply",
                                               "pad",
                                               "permute",
                                               "reduction_max",
                                               "reshape",
                                               "select",
                                               "slice",
                                               "squeeze",
                                               "strided_slice",
                                               "strided_slice_update",
                                               "subtract",
                                               "tile",
                                               "transpose"};

/// These ask about a mask, and take nothing of its size.
static constexpr StringLiteral askingOps[] = {
    "equal",  "greater", "greater_equal", "is_finite", "is_infinite",
    "is_nan", "less",    "less_equal",    "not_equal", "shape"};

DenseSet<Value> findAbsorbedValues(Operation *root) {
  DenseSet<Value> absorbed;
  auto visit = [&](Value value) {
    bool reachesSoftmax = false;
    for (OpOperand &use : value.getUses()) {
      Operation *user = use.getOwner();
      StringRef name = user->getName().stripDialect();
      if (llvm::is_contained(askingOps, name))
        continue;
      // A softmax that is spelled out begins with the exponent.
      reachesSoftmax = name == "softmax" || name == "exponent" ||
                       (name == "sdpa" && use.getOperandNumber() == 3) ||
                       (llvm::is_contained(passingOps, name) &&
                        absorbed.contains(user->getResult(0)));
      if (!reachesSoftmax)
        return;
    }
    if (reachesSoftmax)
      absorbed.insert(value);
  };
  root->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    llvm::for_each(op->getResults(), visit);
    for (Region &region : op->getRegions())
      llvm::for_each(region.getArguments(), visit);
  });
  return absorbed;
}

} // namespace mps::debug
