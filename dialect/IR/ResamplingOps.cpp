#include "dialect/IR/ResamplingOps.h"

#include "dialect/IR/ConvolutionGeometry.h"

#define GET_OP_CLASSES
#include "dialect/IR/ResamplingOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerResamplingOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/ResamplingOps.cpp.inc"
      >();
}

template <typename Op>
static FailureOr<Shape> findResizedAxes(Op op) {
  int64_t rank = rankOf(op.getInput());
  if (!op.getLayout())
    return llvm::to_vector(llvm::seq(rank));
  StringRef layout = stringifyEnum(*op.getLayout());
  if (layout.contains('O') || std::ssize(layout) != rank)
    return op.emitOpError()
           << "layout " << layout << " does not fit data of rank " << rank;
  return Shape(llvm::make_filter_range(llvm::seq(rank), [&](int64_t axis) {
    return StringRef("DHW").contains(layout[axis]);
  }));
}

FailureOr<Shape> ResizeOp::getResizedAxes() { return findResizedAxes(*this); }

FailureOr<Shape> ResizeGradientOp::getResizedAxes() {
  return findResizedAxes(*this);
}

/// The shape of the input with `sizes` on the resized axes.
template <typename Op>
static FailureOr<Extents> getResizedShape(Op op, ArrayRef<int64_t> axes,
                                          const Extents &sizes) {
  if (sizes.size() != axes.size())
    return op.emitOpError()
           << "needs " << axes.size() << " sizes, but has " << sizes.size();
  if (op.getScaleOffset() &&
      failed(verifyShape(op, op.getScaleOffset(), "scale_offset",
                         {2 * std::ssize(axes)})))
    return failure();
  Extents shape = extentsOf(op.getInput());
  for (auto [axis, size] : llvm::zip(axes, sizes)) {
    // Positions are fractions whose numerators reach this product.
    bool isTooLarge =
        shape[axis] != size && !fitsElementLimit({shape[axis], size});
    bool isKnown = !shape[axis].isUnknown() && !size.isUnknown();
    if (isTooLarge || (isKnown && !requireAtMost(minOf(size, 1), shape[axis])))
      return op.emitOpError() << "cannot resize an extent of "
                              << shape[axis].str() << " to " << size.str();
    shape[axis] = size;
  }
  return shape;
}

InferredTypes ResizeOp::inferResultTypes() {
  Type type = elementTypeOf(getInput());
  if (getMode() == ResizeMode::BILINEAR && !isa<FloatType>(type))
    return emitOpError() << "cannot interpolate " << type;
  FailureOr<Shape> axes = getResizedAxes();
  FailureOr<Extents> sizes = getExtents(*this, getSize());
  if (failed(axes) || failed(sizes))
    return failure();
  FailureOr<Extents> shape = getResizedShape(*this, *axes, *sizes);
  if (failed(shape))
    return failure();
  return inferred(*shape, type);
}

InferredTypes ResizeGradientOp::inferResultTypes() {
  FailureOr<Shape> axes = getResizedAxes();
  if (failed(axes) ||
      failed(verifySameElementType(*this, {getGradient(), getInput()})) ||
      failed(verifyShape(*this, getGradient(), "gradient",
                         Shape(rankOf(getInput()), ShapedType::kDynamic))))
    return failure();
  Extents sizes;
  for (int64_t axis : *axes)
    sizes.push_back(extentsOf(getGradient())[axis]);
  FailureOr<Extents> shape = getResizedShape(*this, *axes, sizes);
  if (failed(shape) ||
      failed(verifyShape(*this, getGradient(), "gradient", *shape)))
    return failure();
  return inferred(getInput().getType());
}

InferredTypes SampleGridOp::inferResultTypes() {
  constexpr int64_t any = ShapedType::kDynamic;
  Extents shape = extentsOf(getInput());
  if (failed(getLayoutOrder(*this, "layout", "NCHW", shape.size())) ||
      failed(verifyShape(*this, getCoordinates(), "coordinates",
                         {shape[0], any, any, 2})))
    return failure();
  if (failed(verifySameElementType(
          *this, presentValues({getInput(), getConstant()}))) ||
      failed(verifyScalar(*this, getConstant(), "constant")))
    return failure();
  if (getPaddingMode() > PaddingMode::ZERO)
    return emitOpError() << "cannot pad with "
                         << stringifyEnum(getPaddingMode());
  shape[getHeightAxis()] = extentsOf(getCoordinates())[1];
  shape[getHeightAxis() + 1] = extentsOf(getCoordinates())[2];
  return inferred(shape, elementTypeOf(getInput()));
}

} // namespace mps
