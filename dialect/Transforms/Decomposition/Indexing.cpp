#include "dialect/IR/IndexingOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace mps {

static Term decomposeOneHot(GraphBuilder &builder, OneHotOp op) {
  int64_t axis = *normalizeAxis(op, op.getAxis(), rankOf(op));
  Term isHot = findHot(builder.get(op.getIndices()), extentsOf(op)[axis], axis);
  Type type = elementTypeOf(op);
  return select(isHot, getScalar(builder, op.getOnValue(), 1, type),
                getScalar(builder, op.getOffValue(), 0, type));
}

/// Each true element sends its offset to the row that a running count gives it.
static Term decomposeNonZero(GraphBuilder &builder, NonZeroOp op) {
  Extents shape = extentsOf(op.getInput());
  Extent size = sizeOf(op.getInput());
  Extent count = extentsOf(op)[0];
  Term axis = builder.ints(0);
  Term isTrue =
      builder.get(op.getInput()).cast(builder.getI1Type()).reshape(size);
  Term rows =
      isTrue.toIndex().apply("cumulative_sum", axis, builder.flag("exclusive"));
  Term offsets = rows.constant(1).broadcast(size).apply(
      "cumulative_sum", axis, builder.flag("exclusive"));
  Term found = rows.constant(0).broadcast(count).apply(
      "scatter", {offsets, select(isTrue, rows, -1), axis},
      builder.mode(ScatterMode::set));
  return found.reshape({count, 1}) / builder.ints(shape.getStrides()) %
         builder.ints(shape);
}

void addIndexingDecompositions(DecompositionTable &table) {
  table.add(decomposeOneHot);
  table.add(decomposeNonZero);
}

} // namespace mps
