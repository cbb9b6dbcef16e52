#include "dialect/IR/PaddingOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

/// Padding the positions of an axis tells where each gradient came from.
static Term decomposePadGradient(DecompositionBuilder &builder,
                                 PadGradientOp op) {
  Shape before = getConstantInts(op.getBefore());
  Shape after = getConstantInts(op.getAfter());
  PaddingMode mode = op.getPaddingMode();
  bool foldsBack = mode != PaddingMode::CONSTANT && mode != PaddingMode::ZERO;
  Term gradient = builder.widen(op.getGradient());
  for (int64_t axis : llvm::seq(rankOf(op))) {
    int64_t extent = shapeOf(op)[axis];
    if (!foldsBack || before[axis] + after[axis] == 0) {
      gradient = gradient.slice(axis, before[axis], extent);
      continue;
    }
    Term sources =
        getPositions(builder, extent, 0)
            .apply(
                "pad", {builder.ints(before[axis]), builder.ints(after[axis])},
                builder.getNamedAttr("padding_mode", op.getPaddingModeAttr()));
    Shape shape(gradient.getShape());
    shape[axis] = extent;
    gradient = gradient.constant(0).broadcast(shape).apply(
        "scatter", {gradient, sources, builder.ints(axis)},
        builder.mode(ScatterMode::add));
  }
  return gradient;
}

static Term decomposeBandPart(DecompositionBuilder &builder, BandPartOp op) {
  Term x = builder.get(op.getInput());
  Type si64 = builder.getIntegerType(64, /*isSigned=*/true);
  ArrayRef<int64_t> matrix = x.getShape().take_back(2);
  Term below =
      (getPositions(builder, matrix, 0) - getPositions(builder, matrix, 1))
          .cast(si64);
  auto isWithin = [&](Term distance, Value operand) {
    Term limit = builder.get(operand).reshape({}).cast(si64);
    return (limit < 0) | (distance <= limit);
  };
  return select(isWithin(below, op.getLower()) &
                    isWithin(-below, op.getUpper()),
                x, x.constant(0));
}

void addPaddingDecompositions(DecompositionTable &table) {
  table.add(decomposePadGradient);
  table.add(decomposeBandPart);
}

} // namespace mps
