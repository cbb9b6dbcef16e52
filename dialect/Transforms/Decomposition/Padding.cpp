#include "dialect/IR/PaddingOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"
#include "dialect/Transforms/Decomposition/Windows.h"

using namespace mlir;

namespace mps {

/// Padding the positions of an axis tells where each gradient came from.
static Term decomposePadGradient(GraphBuilder &builder, PadGradientOp op) {
  Extents before = getKnownInts(op.getBefore());
  Extents after = getKnownInts(op.getAfter());
  PaddingMode mode = op.getPaddingMode();
  bool foldsBack = mode != PaddingMode::CONSTANT && mode != PaddingMode::ZERO;
  Term gradient = builder.widen(op.getGradient());
  for (int64_t axis : llvm::seq(rankOf(op))) {
    Extent extent = extentsOf(op)[axis];
    if (!foldsBack || before[axis] + after[axis] == 0) {
      gradient = gradient.slice(axis, before[axis], before[axis] + extent);
      continue;
    }
    Term sources =
        builder.positions({extent}, 0)
            .apply(
                "pad", {builder.ints(before[axis]), builder.ints(after[axis])},
                builder.getNamedAttr("padding_mode", op.getPaddingModeAttr()));
    gradient = addSlices(gradient, axis, sources, extent);
  }
  return gradient;
}

static Term decomposeBandPart(GraphBuilder &builder, BandPartOp op) {
  Term x = builder.get(op.getInput());
  Extents matrix = x.extents().takeBack(2);
  Term below =
      (builder.positions(matrix, 0) - builder.positions(matrix, 1)).toIndex();
  auto isWithin = [&](Term distance, Value operand) {
    Term limit = builder.get(operand).reshape({}).toIndex();
    return (limit < 0) | (distance <= limit);
  };
  return select(
      isWithin(below, op.getLower()) & isWithin(-below, op.getUpper()), x, 0);
}

void addPaddingDecompositions(DecompositionTable &table) {
  table.add(decomposePadGradient);
  table.add(decomposeBandPart);
}

} // namespace mps
