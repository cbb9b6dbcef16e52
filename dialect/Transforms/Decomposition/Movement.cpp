#include "dialect/IR/MovementOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

/// The reshape to the result's type is all that these need.
template <typename Op>
static Term decomposeToReshape(GraphBuilder &builder, Op op) {
  return builder.get(op.getInput());
}

static Term decomposeTranspose(GraphBuilder &builder, TransposeOp op) {
  Shape order = axesBetween(0, rankOf(op));
  std::swap(order[*getAxis(op, op.getFirstAxis(), rankOf(op))],
            order[*getAxis(op, op.getSecondAxis(), rankOf(op))]);
  return builder.get(op.getInput()).permute(order);
}

static Term decomposeStack(GraphBuilder &builder, StackOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  Extents shape = extentsOf(op);
  shape[axis] = 1;
  Terms pieces;
  for (Value input : op.getInputs())
    pieces.push_back(builder.get(input).reshape(shape));
  return concat(pieces, axis);
}

static Term decomposeTileGradient(GraphBuilder &builder, TileGradientOp op) {
  Extents shape;
  Shape copyAxes;
  for (auto [copies, extent] :
       llvm::zip(getKnownInts(op.getMultiplier()), extentsOf(op))) {
    if (copies != 1) {
      copyAxes.push_back(std::ssize(shape));
      shape.push_back(copies);
    }
    shape.push_back(extent);
  }
  return builder.get(op.getInput()).reshape(shape).sum(copyAxes);
}

void addMovementDecompositions(DecompositionTable &table) {
  table.add(decomposeToReshape<Flatten2DOp>);
  table.add(decomposeToReshape<ExpandDimsOp>);
  table.add(decomposeToReshape<SqueezeOp>);
  table.add(decomposeTranspose);
  table.add(decomposeStack);
  table.add(decomposeTileGradient);
}

} // namespace mps
