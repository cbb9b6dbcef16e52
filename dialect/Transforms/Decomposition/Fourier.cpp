#include "dialect/IR/FourierOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

template <typename Op>
static Term transformAlong(Op op, Term x, ArrayRef<int64_t> axes) {
  GraphBuilder &builder = x.getBuilder();
  return x.apply(
      "fast_fourier_transform", builder.ints(axes),
      {builder.flag("inverse", op.getInverse()),
       builder.getNamedAttr("scaling_mode", op.getScalingModeAttr())});
}

static Term decomposeFromReal(GraphBuilder &builder, RealToHermiteanFFTOp op) {
  Shape axes = *getAxes(op, op.getAxes(), rankOf(op));
  int64_t last = axes.pop_back_val();
  Term half = transformAlong(op, builder.widen(op.getInput()), last)
                  .slice(last, 0, extentsOf(op)[last]);
  return transformAlong(op, half, axes);
}

static Term decomposeToReal(GraphBuilder &builder, HermiteanToRealFFTOp op) {
  Shape axes = *getAxes(op, op.getAxes(), rankOf(op));
  int64_t last = axes.pop_back_val();
  Term half = transformAlong(op, builder.widen(op.getInput()), axes);
  Extent missing = extentsOf(op)[last] - half.extents()[last];
  Term mirror = half.slice(last, missing, 0, -1).apply("conjugate");
  return transformAlong(op, concat({half, mirror}, last), last)
      .apply("real_part");
}

void addFourierDecompositions(DecompositionTable &table) {
  table.add(decomposeFromReal);
  table.add(decomposeToReal);
}

} // namespace mps
