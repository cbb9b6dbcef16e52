#include "lowering/Conversion/TensorBuilder.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_EXPANDCONCATSPASS
#include "lowering/Sched/Passes.h.inc"

static void expand(tensor::ConcatOp op) {
  TensorBuilder builder(op.getLoc(), op);
  Value result = builder.empty(extentsOf(op), elementTypeOf(op));
  Extents starts(rankOf(op), 0);
  for (Value piece : op.getInputs()) {
    result = builder.insert(piece, result, starts, Shape(starts.size(), 1));
    starts[op.getDim()] += extentsOf(piece)[op.getDim()];
  }
  op.replaceAllUsesWith(result);
  op.erase();
}

namespace {

struct ExpandConcats final : impl::ExpandConcatsPassBase<ExpandConcats> {
  void runOnOperation() override { getOperation().walk(expand); }
};

} // namespace

} // namespace mps
