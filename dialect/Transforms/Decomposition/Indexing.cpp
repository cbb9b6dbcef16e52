#include "dialect/IR/IndexingOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace mps {

static Term decomposeOneHot(DecompositionBuilder &builder, OneHotOp op) {
  int64_t axis = *normalizeAxis(op, op.getAxis(), rankOf(op));
  Shape shape(shapeOf(op));
  shape[axis] = 1;
  Type si64 = builder.getIntegerType(64, /*isSigned=*/true);
  Term isHot = builder.get(op.getIndices()).cast(si64).reshape(shape) ==
               getPositions(builder, shapeOf(op), axis).cast(si64);
  auto getValue = [&](Value given, double fallback) {
    Type type = elementTypeOf(op);
    return builder.get(given ? given : builder.scalar(fallback, type))
        .cast(type)
        .reshape({});
  };
  return select(isHot, getValue(op.getOnValue(), 1),
                getValue(op.getOffValue(), 0));
}

/// Each true element sends its offset to the row that a running count gives it.
static Term decomposeNonZero(DecompositionBuilder &builder, NonZeroOp op) {
  ArrayRef<int64_t> shape = shapeOf(op.getInput());
  int64_t size = elementCountOf(op.getInput());
  int64_t count = shapeOf(op)[0];
  Type si64 = builder.getIntegerType(64, /*isSigned=*/true);
  Value axis = builder.ints(0);
  Term isTrue =
      builder.get(op.getInput()).cast(builder.getI1Type()).reshape(size);
  Term rows = isTrue.cast(si64).apply("cumulative_sum", axis,
                                      builder.flag("exclusive"));
  Term offsets = rows.constant(1).broadcast(size).apply(
      "cumulative_sum", axis, builder.flag("exclusive"));
  Term found = rows.constant(0).broadcast(count).apply(
      "scatter", {offsets, select(isTrue, rows, rows.constant(-1)), axis},
      builder.mode(ScatterMode::set));
  return found.reshape({count, 1}) /
         builder.get(builder.ints(computeStrides(shape))) %
         builder.get(builder.ints(shape));
}

void addIndexingDecompositions(DecompositionTable &table) {
  table.add(decomposeOneHot);
  table.add(decomposeNonZero);
}

} // namespace mps
