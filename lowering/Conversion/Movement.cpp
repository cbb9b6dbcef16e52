#include "dialect/IR/MovementOps.h"
#include "lowering/Conversion/Lowerings.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace mps {

static Value lowerReshape(LoweringBuilder &builder, ReshapeOp op) {
  return builder.reshape(builder.get(op.getInput()), extentsOf(op));
}

static Value lowerPermute(LoweringBuilder &builder, PermuteOp op) {
  return builder.permute(builder.get(op.getInput()),
                         *getAxes(op, op.getPermutation(), rankOf(op)));
}

static Value lowerBroadcastTo(LoweringBuilder &builder, BroadcastToOp op) {
  return builder.broadcast(builder.get(op.getInput()), extentsOf(op));
}

static Value lowerConcat(LoweringBuilder &builder, ConcatOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  SmallVector<Value> pieces =
      llvm::filter_to_vector(builder.get(op.getInputs()),
                             [](Value piece) { return sizeOf(piece) != 0; });
  if (pieces.size() == 1)
    return pieces.front();
  // Interleaving is joining along a new axis, just inside the given one.
  if (op.getInterleave()) {
    Extents shape = extentsOf(pieces.front());
    shape.insert(shape.begin() + ++axis, 1);
    for (Value &piece : pieces)
      piece = builder.reshape(piece, shape);
  }
  return builder.reshape(builder.concat(pieces, axis), extentsOf(op));
}

static SmallVector<Value> lowerSplit(LoweringBuilder &builder, SplitOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op.getInput()));
  SmallVector<Value> pieces;
  Extent start = 0;
  for (Value piece : op.getPieces()) {
    Extent size = extentsOf(piece)[axis];
    pieces.push_back(
        builder.slice(builder.get(op.getInput()), axis, start, size));
    start += size;
  }
  return pieces;
}

static Value lowerGetCoordinates(LoweringBuilder &builder,
                                 GetCoordinatesOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  return builder.map(extentsOf(op), {}, [&](ArrayRef<Scalar>) {
    return builder.index(axis).to(builder.getI32Type());
  });
}

static Value lowerReverse(LoweringBuilder &builder, ReverseOp op) {
  Shape axes = *op.getReversedAxes();
  Extents starts(rankOf(op), 0);
  Shape strides(rankOf(op), 1);
  for (int64_t axis : axes) {
    starts[axis] = extentsOf(op)[axis] - 1;
    strides[axis] = -1;
  }
  return builder.slice(builder.get(op.getInput()), starts, extentsOf(op),
                       strides);
}

/// Tiling is broadcasting along a new axis before each of the old ones.
static Value lowerTile(LoweringBuilder &builder, TileOp op) {
  Extents single, repeated;
  for (auto [copies, extent] :
       llvm::zip(getKnownInts(op.getMultiplier()), extentsOf(op.getInput()))) {
    single.append({1, extent});
    repeated.append({copies, extent});
  }
  Value input = builder.reshape(builder.get(op.getInput()), single);
  return builder.reshape(builder.broadcast(input, repeated), extentsOf(op));
}

void addMovementLowerings(LoweringTable &table) {
  table.add(lowerGetCoordinates);
  table.add(lowerReverse);
  table.add(lowerTile);
  table.add(lowerReshape);
  table.add(lowerPermute);
  table.add(lowerBroadcastTo);
  table.add(lowerConcat);
  table.add(lowerSplit);
}

} // namespace mps
