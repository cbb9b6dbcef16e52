#include "dialect/IR/SliceOps.h"

#include "dialect/IR/SliceGeometry.h"
#include "mlir/IR/TypeUtilities.h"

#define GET_OP_CLASSES
#include "dialect/IR/SliceOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerSliceOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/SliceOps.cpp.inc"
      >();
}

InferredTypes StridedSliceOp::inferResultTypes() {
  FailureOr<SliceGeometry> geometry =
      getSliceGeometry(*this, extentsOf(getInput()), SliceBounds::of(*this));
  if (failed(geometry))
    return failure();
  return inferred(getSliceShape(*geometry), elementTypeOf(getInput()));
}

InferredTypes StridedSliceGradientOp::inferResultTypes() {
  FailureOr<Extents> shape = getExtents(*this, getFwdShape());
  if (failed(shape))
    return failure();
  FailureOr<SliceGeometry> geometry =
      getSliceGeometry(*this, *shape, SliceBounds::of(*this));
  if (failed(geometry) ||
      failed(verifyShape(*this, getGradInput(), "the gradient",
                         getSliceShape(*geometry))))
    return failure();
  return inferred(*shape, elementTypeOf(getGradInput()));
}

static LogicalResult verifyRun(Operation *op, const Extent &start,
                               const Extent &size, const Extent &extent) {
  if (extent.isUnknown())
    return success();
  if (!requireAtMost(-extent, start) || !requireAtMost(start, extent) ||
      !requireAtMost(size, decideAtMost(0, start) ? extent - start : -start))
    return op->emitOpError()
           << "takes " << size.str() << " elements from " << start.str()
           << " of an extent of " << extent.str();
  return success();
}

InferredTypes SliceOp::inferResultTypes() {
  Extents shape = extentsOf(getInput());
  FailureOr<int64_t> axis = mps::getAxis(*this, getAxis(), std::ssize(shape));
  if (failed(axis) || failed(verifyScalar(*this, getStart(), "the start")))
    return failure();
  FailureOr<Extent> length = getCount(*this, getLength(), "the length");
  Extent start =
      isConstantInts(getStart()) ? getKnownInts(getStart())[0] : Extent(0);
  if (failed(length) || failed(verifyRun(*this, start, *length, shape[*axis])))
    return failure();
  shape[*axis] = *length;
  return inferred(shape, elementTypeOf(getInput()));
}

/// The shape of the slice that a start-and-size op takes of `shape`.
template <typename Op>
static FailureOr<Extents> getWindowShape(Op op, const Extents &shape) {
  FailureOr<Extents> sizes = getExtents(op, op.getSizes());
  if (failed(sizes) || failed(verifyShape(op, op.getStarts(), "the starts",
                                          {std::ssize(*sizes)})))
    return failure();
  if (sizes->size() > shape.size())
    return op.emitOpError()
           << "has " << sizes->size() << " sizes for rank " << shape.size();
  Extents starts = isConstantInts(op.getStarts()) ? getKnownInts(op.getStarts())
                                                  : Extents(sizes->size(), 0);
  Extents window;
  for (auto [axis, start, size] : llvm::enumerate(starts, *sizes)) {
    if (failed(verifyRun(op, start, size, shape[axis])))
      return failure();
    if (axis >= 64 || !(op.getSqueezeMask() >> axis & 1))
      window.push_back(size);
    else if (!requireEqual(size, 1))
      return op.emitOpError() << "cannot squeeze a size of " << size.str();
  }
  llvm::append_range(window, shape.dropFront(sizes->size()));
  return window;
}

InferredTypes DynamicSliceOp::inferResultTypes() {
  FailureOr<Extents> window = getWindowShape(*this, extentsOf(getInput()));
  if (failed(window))
    return failure();
  return inferred(*window, elementTypeOf(getInput()));
}

InferredTypes DynamicSliceGradientOp::inferResultTypes() {
  FailureOr<Extents> shape = getExtents(*this, getFwdShape());
  if (failed(shape))
    return failure();
  FailureOr<Extents> window = getWindowShape(*this, *shape);
  if (failed(window) ||
      failed(verifyShape(*this, getGradient(), "the gradient", *window)))
    return failure();
  return inferred(*shape, elementTypeOf(getGradient()));
}

InferredTypes StridedSliceUpdateOp::inferResultTypes() {
  FailureOr<SliceGeometry> geometry =
      getSliceGeometry(*this, extentsOf(getInput()), SliceBounds::of(*this));
  if (failed(geometry) ||
      failed(verifySameElementType(*this, {getInput(), getUpdate()})))
    return failure();
  Extents shape = getSliceShape(*geometry);
  if (!llvm::all_of_zip(shape, extentsOf(getUpdate()), areCompatible))
    return emitOpError() << "replaces a slice of shape " << formatShape(shape)
                         << " with one of shape "
                         << formatShape(extentsOf(getUpdate()));
  return inferred(getInput().getType());
}

} // namespace mps
