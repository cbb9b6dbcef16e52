#include "dialect/IR/Window.h"

#include "dialect/Support/Errors.h"

using namespace mlir;

namespace mps {

Shape collect(ArrayRef<WindowAxis> window, int64_t WindowAxis::*field) {
  return Shape(llvm::map_range(
      window, [&](const WindowAxis &axis) { return axis.*field; }));
}

FailureOr<Shape> getList(Operation *op, StringRef name, int64_t count,
                         int64_t lowest) {
  auto attr = op->getAttrOfType<DenseIntElementsAttr>(name);
  if (!attr)
    return Shape(count, lowest);
  if (attr.getNumElements() != count)
    return op->emitOpError() << name << " needs " << count
                             << " values, but has " << attr.getNumElements();
  Shape values = getInt64s(attr);
  for (int64_t value : values)
    if (value < lowest || value > INT32_MAX)
      return op->emitOpError() << name << " must be from " << lowest << " to "
                               << INT32_MAX << ", but has " << attr;
  return values;
}

FailureOr<Window> readWindow(Operation *op, int64_t count) {
  FailureOr<Shape> strides = getList(op, "strides", count, 1);
  FailureOr<Shape> dilations = getList(op, "dilation_rates", count, 1);
  FailureOr<Shape> padding = getList(op, "explicit_padding", 2 * count, 0);
  if (failed(strides) || failed(dilations) || failed(padding))
    return failure();
  Window window;
  for (int64_t i : llvm::seq(count))
    window.push_back({.stride = (*strides)[i],
                      .dilation = (*dilations)[i],
                      .padBefore = (*padding)[2 * i],
                      .padAfter = (*padding)[2 * i + 1]});
  return window;
}

static void applyPaddingStyle(WindowAxis &axis, PaddingStyle style) {
  if (style == PaddingStyle::TF_VALID) {
    axis.padBefore = axis.padAfter = 0;
  } else if (style == PaddingStyle::TF_SAME ||
             style == PaddingStyle::ONNX_SAME_LOWER) {
    int64_t steps = llvm::divideCeilSigned(axis.inputExtent, axis.stride) - 1;
    int64_t total = std::max<int64_t>(0, steps * axis.stride + axis.getSpan() -
                                             axis.inputExtent);
    axis.padBefore = (total + (style == PaddingStyle::ONNX_SAME_LOWER)) / 2;
    axis.padAfter = total - axis.padBefore;
  }
}

LogicalResult resolveWindow(Operation *op, WindowAxis &axis,
                            int64_t inputExtent, int64_t kernelExtent,
                            bool roundsUp) {
  auto styleAttr = op->getAttrOfType<PaddingStyleAttr>("padding_style");
  PaddingStyle style =
      styleAttr ? styleAttr.getValue() : PaddingStyle::EXPLICIT;
  if (style == PaddingStyle::EXPLICIT_OFFSET && !op->hasAttr("offsets"))
    return emitUnsupported(op)
           << "has the padding style EXPLICIT_OFFSET, but no offsets";
  axis.inputExtent = inputExtent;
  axis.kernelExtent = kernelExtent;
  if (ShapedType::isDynamic(inputExtent) ||
      ShapedType::isDynamic(kernelExtent)) {
    axis.outputExtent = ShapedType::kDynamic;
    return success();
  }
  if (kernelExtent < 1 || kernelExtent > INT32_MAX)
    return op->emitOpError() << "has a window of extent " << kernelExtent;

  applyPaddingStyle(axis, style);
  int64_t padded = inputExtent + axis.padBefore + axis.padAfter;
  int64_t travel = padded - axis.getSpan() + (roundsUp ? axis.stride - 1 : 0);
  if (travel < 0 && inputExtent != 0)
    return op->emitOpError() << "has a window of " << axis.getSpan()
                             << " on a padded extent of " << padded;
  axis.outputExtent = travel < 0 ? 0 : travel / axis.stride + 1;
  return success();
}

FailureOr<Window> getTrailingWindow(Operation *op, ArrayRef<int64_t> input,
                                    ArrayRef<int64_t> kernel, bool roundsUp) {
  if (input.size() < kernel.size())
    return op->emitOpError() << "has a window over " << kernel.size()
                             << " axes of " << formatShape(input);
  FailureOr<Window> window = readWindow(op, std::ssize(kernel));
  if (failed(window))
    return failure();
  for (auto [axis, extent, size] :
       llvm::zip(*window, input.take_back(kernel.size()), kernel))
    if (failed(resolveWindow(op, axis, extent, size, roundsUp)))
      return failure();
  if (failed(verifyTapCount(op, getOutputShape(input, *window), kernel)))
    return failure();
  return window;
}

Shape getOutputShape(ArrayRef<int64_t> input, ArrayRef<WindowAxis> window) {
  Shape shape(input.drop_back(window.size()));
  shape.append(collect(window, &WindowAxis::outputExtent));
  return shape;
}

LogicalResult verifyTapCount(Operation *op, ArrayRef<int64_t> output,
                             ArrayRef<int64_t> kernel) {
  Shape cells(output);
  llvm::append_range(cells, kernel);
  if (fitsElementLimit(cells))
    return success();
  return op->emitOpError() << "has " << formatShape(output) << " windows of "
                           << formatShape(kernel)
                           << ", which exceeds the limit of 2^48 cells";
}

} // namespace mps
