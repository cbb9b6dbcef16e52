#include "dialect/IR/SliceGeometry.h"

using namespace mlir;

namespace mps {

static constexpr int64_t dynamic = ShapedType::kDynamic;

static bool hasBit(int64_t mask, size_t bit) {
  return (static_cast<uint64_t>(mask) >> bit) & 1;
}

/// The bounds, all dynamic if they are computed at run time.
static FailureOr<Extents> getBounds(Operation *op, Value bounds, size_t count) {
  auto type = cast<TensorType>(bounds.getType());
  if (isBound(type) && std::cmp_not_equal(elementCountOf(bounds), count))
    return op->emitOpError() << "has " << count << " strides, but "
                             << elementCountOf(bounds) << " bounds";
  if (!isConstantInts(bounds))
    return Extents(count, dynamic);
  return Extents(llvm::map_range(getKnownInts(bounds), [](const Extent &bound) {
    return bound.isUnknown() ? bound + 1 : bound;
  }));
}

/// Python's rule: a negative bound counts from the end, and one outside the
/// axis moves to just outside the walk.
static Extent resolveBound(const Extent &bound, const Extent &extent,
                           int64_t stride) {
  if (bound.isUnknown() || extent.isUnknown())
    return dynamic;
  int64_t lowest = stride > 0 ? 0 : -1;
  if (isProvablyAtMost(maxElementCount, bound))
    return extent + lowest;
  if (isProvablyAtMost(bound, -maxElementCount - 1))
    return lowest;
  // The first or the last element is worth knowing to be there.
  if ((bound == 1 || bound == -1) && stride > 0 && decideAtMost(1, extent))
    return bound == 1 ? bound : extent - 1;
  return decideAtMost(0, bound) ? minOf(bound, extent + lowest)
                                : maxOf(bound + extent, lowest);
}

static SliceAxis getRange(Extent start, Extent end, int64_t stride,
                          const Extent &extent) {
  start = resolveBound(start, extent, stride);
  end = resolveBound(end, extent, stride);
  if (start.isUnknown() || end.isUnknown())
    return {start, stride, dynamic};
  Extent span = stride > 0 ? end - start : start - end;
  return {start, stride, ceilDiv(maxOf(span, 0), std::abs(stride))};
}

FailureOr<SliceGeometry> getSliceGeometry(Operation *op, const Extents &shape,
                                          const SliceBounds &bounds) {
  Shape strides = getConstantInts(bounds.strides);
  if (strides.size() > shape.size())
    return op->emitOpError()
           << "has " << strides.size() << " strides for rank " << shape.size();
  FailureOr<Extents> starts = getBounds(op, bounds.starts, strides.size());
  if (failed(starts))
    return failure();
  FailureOr<Extents> ends = getBounds(op, bounds.ends, strides.size());
  if (failed(ends))
    return failure();

  SliceGeometry geometry;
  for (auto [axis, extent] : llvm::enumerate(shape)) {
    if (axis >= strides.size()) {
      geometry.push_back({0, 1, extent});
      continue;
    }
    // Any longer stride selects the same single element.
    int64_t stride =
        std::clamp(strides[axis], -maxElementCount, maxElementCount);
    if (stride == 0)
      return op->emitOpError() << "has stride 0 on axis " << axis;
    Extent start = (*starts)[axis];
    Extent end = (*ends)[axis];
    if (hasBit(bounds.beginMask, axis))
      start = stride > 0 ? 0 : -1;
    if (hasBit(bounds.endMask, axis))
      end = stride > 0 ? INT64_MAX : -INT64_MAX;

    if (!hasBit(bounds.shrinkMask, axis)) {
      geometry.push_back(getRange(start, end, stride, extent));
      continue;
    }
    if (start.isUnknown() || extent.isUnknown()) {
      geometry.push_back({dynamic, 1, 1, true});
      continue;
    }
    if (!requireAtMost(-extent, start) || !requireAtMost(start, extent - 1))
      return op->emitOpError() << "index " << start.str() << " is outside axis "
                               << axis << " of extent " << extent.str();
    geometry.push_back(
        {decideAtMost(0, start) ? start : start + extent, 1, 1, true});
  }
  return geometry;
}

Extents getSliceShape(const SliceGeometry &geometry) {
  Extents shape;
  for (const SliceAxis &axis : geometry)
    if (!axis.isDropped)
      shape.push_back(axis.size);
  return shape;
}

} // namespace mps
