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
      getSliceGeometry(*this, shapeOf(getInput()), SliceBounds::of(*this));
  if (failed(geometry))
    return failure();
  return inferred(getSliceShape(*geometry), elementTypeOf(getInput()));
}

InferredTypes StridedSliceGradientOp::inferResultTypes() {
  FailureOr<Shape> shape = getExtents(*this, getFwdShape());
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

static LogicalResult verifyRun(Operation *op, int64_t start, int64_t size,
                               int64_t extent) {
  if (ShapedType::isDynamic(extent))
    return success();
  if (start < -extent || start > extent ||
      size > (start < 0 ? -start : extent - start))
    return op->emitOpError() << "takes " << size << " elements from " << start
                             << " of an extent of " << extent;
  return success();
}

InferredTypes SliceOp::inferResultTypes() {
  Shape shape(shapeOf(getInput()));
  FailureOr<int64_t> axis = mps::getAxis(*this, getAxis(), std::ssize(shape));
  if (failed(axis) || failed(verifyScalar(*this, getStart(), "the start")))
    return failure();
  FailureOr<int64_t> length = getCount(*this, getLength(), "the length");
  int64_t start =
      isConstantInts(getStart()) ? getConstantInts(getStart())[0] : 0;
  if (failed(length) || failed(verifyRun(*this, start, *length, shape[*axis])))
    return failure();
  shape[*axis] = *length;
  return inferred(shape, elementTypeOf(getInput()));
}

/// The shape of the slice that a start-and-size op takes of `shape`.
template <typename Op>
static FailureOr<Shape> getWindowShape(Op op, ArrayRef<int64_t> shape) {
  FailureOr<Shape> sizes = getExtents(op, op.getSizes());
  if (failed(sizes) ||
      failed(verifyShape(op, op.getStarts(), "the starts", std::ssize(*sizes))))
    return failure();
  if (sizes->size() > shape.size())
    return op.emitOpError()
           << "has " << sizes->size() << " sizes for rank " << shape.size();
  Shape starts = isConstantInts(op.getStarts())
                     ? getConstantInts(op.getStarts())
                     : Shape(sizes->size(), 0);
  Shape window;
  for (auto [axis, start, size] : llvm::enumerate(starts, *sizes)) {
    if (failed(verifyRun(op, start, size, shape[axis])))
      return failure();
    if (axis >= 64 || !(op.getSqueezeMask() >> axis & 1))
      window.push_back(size);
    else if (size != 1)
      return op.emitOpError() << "cannot squeeze a size of " << size;
  }
  llvm::append_range(window, shape.drop_front(sizes->size()));
  return window;
}

InferredTypes DynamicSliceOp::inferResultTypes() {
  FailureOr<Shape> window = getWindowShape(*this, shapeOf(getInput()));
  if (failed(window))
    return failure();
  return inferred(*window, elementTypeOf(getInput()));
}

InferredTypes DynamicSliceGradientOp::inferResultTypes() {
  FailureOr<Shape> shape = getExtents(*this, getFwdShape());
  if (failed(shape))
    return failure();
  FailureOr<Shape> window = getWindowShape(*this, *shape);
  if (failed(window) ||
      failed(verifyShape(*this, getGradient(), "the gradient", *window)))
    return failure();
  return inferred(*shape, elementTypeOf(getGradient()));
}

InferredTypes StridedSliceUpdateOp::inferResultTypes() {
  FailureOr<SliceGeometry> geometry =
      getSliceGeometry(*this, shapeOf(getInput()), SliceBounds::of(*this));
  if (failed(geometry) ||
      failed(verifySameElementType(*this, {getInput(), getUpdate()})))
    return failure();
  Shape shape = getSliceShape(*geometry);
  if (failed(verifyCompatibleShape(shape, shapeOf(getUpdate()))))
    return emitOpError() << "replaces a slice of shape " << formatShape(shape)
                         << " with one of shape "
                         << formatShape(shapeOf(getUpdate()));
  return inferred(getInput().getType());
}

} // namespace mps
