#include "dialect/Transforms/Decomposition/Windows.h"

using namespace mlir;

namespace mps {

Term getLongPositions(GraphBuilder &builder, ArrayRef<int64_t> shape,
                      int64_t axis) {
  return getPositions(builder, shape, axis)
      .cast(builder.getIntegerType(64, /*isSigned=*/true));
}

Term getSources(GraphBuilder &builder, const WindowAxis &window) {
  Shape shape = {window.outputExtent, window.kernelExtent};
  return window.getSource(getLongPositions(builder, shape, 0),
                          getLongPositions(builder, shape, 1));
}

Term addSlices(Term slices, int64_t axis, Term targets, int64_t extent) {
  GraphBuilder &builder = slices.getBuilder();
  Shape shape(slices.getShape());
  shape[axis] = extent;
  return slices.constant(0).broadcast(shape).apply(
      "scatter",
      {slices, targets.reshape(slices.getShape()[axis]), builder.ints(axis)},
      builder.mode(ScatterMode::add));
}

Term foldWindows(Term cells, int64_t axis, const WindowAxis &window) {
  Shape merged(cells.getShape());
  merged.erase(merged.begin() + axis);
  merged[axis] = window.outputExtent * window.kernelExtent;
  return addSlices(cells.reshape(merged), axis,
                   getSources(cells.getBuilder(), window), window.inputExtent);
}

} // namespace mps
