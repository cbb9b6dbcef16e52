#include "dialect/IR/SliceGeometry.h"
#include "dialect/IR/SliceOps.h"
#include "dialect/Reference/Evaluators.h"

using namespace mlir;

namespace mps {

/// The op's geometry, with the starts that are known only now filled in.
template <typename Op>
static SliceGeometry getGeometry(const Operands &in, Op op) {
  ArrayRef<int64_t> shape = shapeOf(op.getInput());
  SliceGeometry geometry = *getSliceGeometry(op, shape, SliceBounds::of(op));
  for (auto [dim, axis] : llvm::enumerate(geometry)) {
    if (!ShapedType::isDynamic(axis.start))
      continue;
    int64_t start = in.at(op.getStarts()).atOffset(dim).index();
    axis.start = start < 0 ? start + shape[dim] : start;
  }
  return geometry;
}

/// Where an element of the slice lies in the whole tensor, or outside it.
static Index findPosition(const SliceGeometry &geometry, const Index &index) {
  Index position;
  const int64_t *step = index.begin();
  for (const SliceAxis &axis : geometry)
    position.push_back((Element(axis.start) +
                        Element(axis.isDropped ? 0 : *step++) * axis.stride)
                           .index());
  return position;
}

static Grid evaluateSlice(const Operands &in, StridedSliceOp op) {
  SliceGeometry geometry = getGeometry(in, op);
  const Grid &input = in.at(op.getInput());
  return generateInParallel(op, [&](const Index &index) {
    return input.atOrZero(findPosition(geometry, index));
  });
}

static Grid evaluateSliceUpdate(const Operands &in, StridedSliceUpdateOp op) {
  SliceGeometry geometry = getGeometry(in, op);
  const Grid &update = in.at(op.getUpdate());
  Grid result = in.at(op.getInput());
  forEachIndex(update.getShape(), [&](const Index &index) {
    Index position = findPosition(geometry, index);
    if (result.contains(position))
      result.set(position, update.at(index));
  });
  return result;
}

void addSliceEvaluators(EvaluatorTable &table) {
  table.add(evaluateSlice);
  table.add(evaluateSliceUpdate);
}

} // namespace mps
