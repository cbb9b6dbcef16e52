#include "dialect/IR/StencilOps.h"

#include "dialect/IR/ConvolutionGeometry.h"

#define GET_OP_CLASSES
#include "dialect/IR/StencilOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerStencilOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/StencilOps.cpp.inc"
      >();
}

FailureOr<Window> StencilOp::getWindow() {
  ArrayRef<int64_t> kernel = shapeOf(getWeights());
  if (kernel.empty() || kernel.size() > 4)
    return emitOpError() << "needs weights of rank 1 to 4, but has "
                         << formatShape(kernel);
  FailureOr<Window> window =
      getTrailingWindow(*this, extentsOf(getInput()), kernel);
  if (failed(window) || getPaddingStyle() != PaddingStyle::EXPLICIT_OFFSET)
    return window;
  FailureOr<Shape> offsets =
      getList(*this, "offsets", std::ssize(kernel), -INT32_MAX);
  if (failed(offsets))
    return failure();
  for (auto [axis, offset] : llvm::zip(*window, *offsets))
    axis.padBefore = -offset;
  return window;
}

InferredTypes StencilOp::inferResultTypes() {
  FailureOr<Window> window = getWindow();
  if (failed(window) || failed(verifySameElementType(*this, getOperands())))
    return failure();
  Extents shape = getOutputShape(extentsOf(getInput()), *window);
  if (!givesPositions())
    return inferred(shape, elementTypeOf(getInput()));
  if (multiplyExtents(extentsOf(getWeights())) > INT32_MAX)
    return emitOpError("has a window whose positions do not fit si32");
  return inferred(shape, getSi32(getContext()));
}

template <typename Op>
static FailureOr<Window> getImageWindow(Op op, const Extents &image) {
  FailureOr<Shape> kernel = getList(op, "kernel_sizes", 2, 1);
  if (failed(kernel) ||
      failed(getLayoutOrder(op, "data_layout", "NCHW", image.size())))
    return failure();
  Extents channelsFirst = image;
  if (op.isChannelsLast())
    channelsFirst = {image[0], image[3], image[1], image[2]};
  return getTrailingWindow(op, channelsFirst, *kernel);
}

FailureOr<Window> ImToColOp::getWindow(const Extents &image) {
  return getImageWindow(*this, image);
}

FailureOr<Window> ColToImOp::getWindow(const Extents &image) {
  return getImageWindow(*this, image);
}

template <typename Op>
static FailureOr<Extents> getColumnsShape(Op op, const Extents &image) {
  FailureOr<Window> window = op.getWindow(image);
  if (failed(window))
    return failure();
  Extents cell = collect(*window, &WindowAxis::kernelExtent);
  cell.push_back(image[op.isChannelsLast() ? 3 : 1]);
  Extents shape = {
      image[0], multiplyExtents(cell),
      multiplyExtents(collect(*window, &WindowAxis::outputExtent))};
  if (op.isChannelsLast())
    std::swap(shape[1], shape[2]);
  return shape;
}

InferredTypes ImToColOp::inferResultTypes() {
  FailureOr<Extents> shape = getColumnsShape(*this, extentsOf(getInput()));
  if (failed(shape))
    return failure();
  return inferred(*shape, elementTypeOf(getInput()));
}

InferredTypes ColToImOp::inferResultTypes() {
  FailureOr<Extents> image = getExtents(*this, getShape());
  if (failed(image))
    return failure();
  FailureOr<Extents> columns = getColumnsShape(*this, *image);
  if (failed(columns) ||
      failed(verifyShape(*this, getInput(), "input", *columns)))
    return failure();
  return inferred(*image, elementTypeOf(getInput()));
}

} // namespace mps
