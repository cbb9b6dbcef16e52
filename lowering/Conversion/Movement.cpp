#include "dialect/IR/MovementOps.h"
#include "lowering/Conversion/Lowerings.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace mps {

static Value lowerReshape(LoweringBuilder &builder, ReshapeOp op) {
  return builder.reshape(builder.get(op.getInput()), shapeOf(op));
}

static Value lowerPermute(LoweringBuilder &builder, PermuteOp op) {
  return builder.permute(builder.get(op.getInput()),
                         *getAxes(op, op.getPermutation(), rankOf(op)));
}

static Value lowerBroadcastTo(LoweringBuilder &builder, BroadcastToOp op) {
  return builder.broadcast(builder.get(op.getInput()), shapeOf(op));
}

static Value lowerConcat(LoweringBuilder &builder, ConcatOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  SmallVector<Value> pieces =
      llvm::filter_to_vector(builder.get(op.getInputs()), [](Value piece) {
        return elementCountOf(piece) > 0;
      });
  if (pieces.size() == 1)
    return pieces.front();
  // Interleaving is joining along a new axis, just inside the given one.
  if (op.getInterleave()) {
    Shape shape(shapeOf(pieces.front()));
    shape.insert(shape.begin() + ++axis, 1);
    for (Value &piece : pieces)
      piece = builder.reshape(piece, shape);
  }
  return builder.reshape(tensor::ConcatOp::create(builder, axis, pieces),
                         shapeOf(op));
}

static SmallVector<Value> lowerSplit(LoweringBuilder &builder, SplitOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op.getInput()));
  SmallVector<Value> pieces;
  int64_t start = 0;
  for (Value piece : op.getPieces()) {
    // An empty piece has no users left.
    int64_t size = shapeOf(piece)[axis];
    pieces.push_back(
        size ? builder.slice(builder.get(op.getInput()), axis, start, size)
             : nullptr);
    start += size;
  }
  return pieces;
}

void addMovementLowerings(LoweringTable &table) {
  table.add(lowerReshape);
  table.add(lowerPermute);
  table.add(lowerBroadcastTo);
  table.add(lowerConcat);
  table.add(lowerSplit);
}

} // namespace mps
