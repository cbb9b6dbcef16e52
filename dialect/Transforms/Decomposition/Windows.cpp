#include "dialect/Transforms/Decomposition/Windows.h"

using namespace mlir;

namespace mps {

Term getSources(GraphBuilder &builder, const WindowAxis &window) {
  Shape shape = {window.outputExtent, window.kernelExtent};
  return window.getSource(builder.positions(shape, 0).toIndex(),
                          builder.positions(shape, 1).toIndex());
}

Term addSlices(Term slices, int64_t axis, Term targets, int64_t extent) {
  GraphBuilder &builder = slices.getBuilder();
  Shape shape(slices.shape());
  shape[axis] = extent;
  return slices.constant(0).broadcast(shape).apply(
      "scatter",
      {slices, targets.reshape(slices.shape()[axis]), builder.ints(axis)},
      builder.mode(ScatterMode::add));
}

Term foldWindows(Term cells, int64_t axis, const WindowAxis &window) {
  Shape merged(cells.shape());
  merged.erase(merged.begin() + axis);
  merged[axis] = window.outputExtent * window.kernelExtent;
  return addSlices(cells.reshape(merged), axis,
                   getSources(cells.getBuilder(), window), window.inputExtent);
}

} // namespace mps
