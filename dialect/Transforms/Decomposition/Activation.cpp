#include "dialect/IR/ActivationOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

static Term decomposeSoftmaxGradient(GraphBuilder &builder,
                                     SoftmaxGradientOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  Term gradient = builder.widen(op.getGradient());
  Term y = builder.widen(op.getInput()).softmax(axis);
  return y * (gradient - (gradient * y).sum(axis));
}

void addActivationDecompositions(DecompositionTable &table) {
  table.add(decomposeSoftmaxGradient);
}

} // namespace mps
