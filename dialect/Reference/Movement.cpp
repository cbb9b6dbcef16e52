#include "dialect/IR/MovementOps.h"
#include "dialect/Reference/Evaluators.h"

using namespace mlir;

namespace mps {

static Grid evaluateReshape(const Operands &in, ReshapeOp op) {
  return in.at(op.getInput()).reshape(shapeOf(op));
}

static Grid evaluatePermute(const Operands &in, PermuteOp op) {
  Shape order = *getAxes(op, op.getPermutation(), rankOf(op));
  const Grid &input = in.at(op.getInput());
  int64_t pitch = order.empty() ? 0 : input.getPitch(order.back(), rankOf(op));
  return generateInRuns(op,
                        [&](const Index &first, MutableArrayRef<Element> run) {
                          Index source(first.size());
                          for (auto [axis, position] : llvm::zip(order, first))
                            source[axis] = position;
                          for (int64_t i = 0, start = input.getOffset(source);
                               i < std::ssize(run); ++i)
                            run[i] = input.atOffset(start + i * pitch);
                        });
}

static Grid evaluateBroadcastTo(const Operands &in, BroadcastToOp op) {
  const Grid &input = in.at(op.getInput());
  return generateInParallel(
      op, [&](const Index &index) { return input.at(index); });
}

static Grid evaluateShape(const Operands &, ShapeOp op) {
  return generate(
      op, [&](const Index &index) { return shapeOf(op.getInput())[index[0]]; });
}

static Grid evaluateGetCoordinates(const Operands &, GetCoordinatesOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  return generate(op, [&](const Index &index) { return index[axis]; });
}

static Grid evaluateConcat(const Operands &in, ConcatOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  int64_t step = op.getInterleave() ? std::ssize(op.getInputs()) : 1;
  Grid result(op.getType());
  int64_t start = 0;
  for (Value piece : op.getInputs()) {
    forEachIndex(shapeOf(piece), [&](Index index) {
      Element element = in.at(piece).at(index);
      index[axis] = start + index[axis] * step;
      result.set(index, element);
    });
    start += op.getInterleave() ? 1 : shapeOf(piece)[axis];
  }
  return result;
}

static SmallVector<Grid> evaluateSplit(const Operands &in, SplitOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op.getInput()));
  SmallVector<Grid> pieces;
  int64_t start = 0;
  for (Value piece : op.getPieces()) {
    pieces.push_back(generate(piece, [&](Index index) {
      index[axis] += start;
      return in.at(op.getInput()).at(index);
    }));
    start += shapeOf(piece)[axis];
  }
  return pieces;
}

static Grid evaluateReverse(const Operands &in, ReverseOp op) {
  Shape axes = *op.getReversedAxes();
  return generate(op, [&](Index index) {
    for (int64_t axis : axes)
      index[axis] = shapeOf(op)[axis] - 1 - index[axis];
    return in.at(op.getInput()).at(index);
  });
}

static Grid evaluateTile(const Operands &in, TileOp op) {
  const Grid &input = in.at(op.getInput());
  return generate(op, [&](Index index) {
    for (auto [position, extent] : llvm::zip(index, input.getShape()))
      position %= extent;
    return input.at(index);
  });
}

void addMovementEvaluators(EvaluatorTable &table) {
  table.add(evaluateReshape);
  table.add(evaluatePermute);
  table.add(evaluateBroadcastTo);
  table.add(evaluateShape);
  table.add(evaluateGetCoordinates);
  table.add(evaluateConcat);
  table.add(evaluateSplit);
  table.add(evaluateReverse);
  table.add(evaluateTile);
}

} // namespace mps
