#include "dialect/Transforms/Decomposition/Windows.h"

using namespace mlir;

namespace mps {

Term getSources(GraphBuilder &builder, const WindowAxis &window) {
  Extents shape = {window.outputExtent, window.kernelExtent};
  return window.getSource(builder.positions(shape, 0).toIndex(),
                          builder.positions(shape, 1).toIndex());
}

Term addSlices(Term slices, int64_t axis, Term targets, const Extent &extent) {
  GraphBuilder &builder = slices.getBuilder();
  Extents shape = slices.extents();
  shape[axis] = extent;
  return slices.constant(0).broadcast(shape).apply(
      "scatter",
      {slices, targets.reshape(slices.extents()[axis]), builder.ints(axis)},
      builder.mode(ScatterMode::add));
}

Term foldWindows(Term cells, int64_t axis, const WindowAxis &window) {
  Extents merged = cells.extents();
  merged.erase(merged.begin() + axis);
  merged[axis] = window.outputExtent * window.kernelExtent;
  return addSlices(cells.reshape(merged), axis,
                   getSources(cells.getBuilder(), window), window.inputExtent);
}

} // namespace mps
