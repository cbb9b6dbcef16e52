#include "dialect/IR/SliceGeometry.h"

using namespace mlir;

namespace mps {

static constexpr int64_t dynamic = ShapedType::kDynamic;

static bool hasBit(int64_t mask, size_t bit) {
  return (static_cast<uint64_t>(mask) >> bit) & 1;
}

/// The bounds, all dynamic if they are computed at run time.
static FailureOr<Shape> getBounds(Operation *op, Value bounds, size_t count) {
  auto type = cast<TensorType>(bounds.getType());
  if (type.hasStaticShape() && std::cmp_not_equal(type.getNumElements(), count))
    return op->emitOpError() << "has " << count << " strides, but "
                             << type.getNumElements() << " bounds";
  if (!isConstantInts(bounds))
    return Shape(count, dynamic);
  return Shape(llvm::map_range(getConstantInts(bounds), [](int64_t bound) {
    return std::max(bound, dynamic + 1);
  }));
}

/// Python's rule: a negative bound counts from the end, and one outside the
/// axis moves to just outside the walk.
static int64_t resolveBound(int64_t bound, int64_t extent, int64_t stride) {
  if (bound == dynamic || extent == dynamic)
    return dynamic;
  int64_t lowest = stride > 0 ? 0 : -1;
  return std::clamp(bound < 0 ? bound + extent : bound, lowest,
                    extent + lowest);
}

static SliceAxis getRange(int64_t start, int64_t end, int64_t stride,
                          int64_t extent) {
  start = resolveBound(start, extent, stride);
  end = resolveBound(end, extent, stride);
  if (start == dynamic || end == dynamic)
    return {start, stride, dynamic};
  return {start, stride,
          std::max<int64_t>(0, llvm::divideCeilSigned(end - start, stride))};
}

FailureOr<SliceGeometry> getSliceGeometry(Operation *op,
                                          ArrayRef<int64_t> shape,
                                          const SliceBounds &bounds) {
  Shape strides = getConstantInts(bounds.strides);
  if (strides.size() > shape.size())
    return op->emitOpError()
           << "has " << strides.size() << " strides for rank " << shape.size();
  FailureOr<Shape> starts = getBounds(op, bounds.starts, strides.size());
  if (failed(starts))
    return failure();
  FailureOr<Shape> ends = getBounds(op, bounds.ends, strides.size());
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
    int64_t start = (*starts)[axis];
    int64_t end = (*ends)[axis];
    if (hasBit(bounds.beginMask, axis))
      start = stride > 0 ? 0 : -1;
    if (hasBit(bounds.endMask, axis))
      end = stride > 0 ? INT64_MAX : -INT64_MAX;

    if (!hasBit(bounds.shrinkMask, axis)) {
      geometry.push_back(getRange(start, end, stride, extent));
      continue;
    }
    if (start != dynamic && extent != dynamic &&
        (start < -extent || start >= extent))
      return op->emitOpError() << "index " << start << " is outside axis "
                               << axis << " of extent " << extent;
    geometry.push_back({resolveBound(start, extent, 1), 1, 1, true});
  }
  return geometry;
}

Shape getSliceShape(const SliceGeometry &geometry) {
  Shape shape;
  for (const SliceAxis &axis : geometry)
    if (!axis.isDropped)
      shape.push_back(axis.size);
  return shape;
}

} // namespace mps
