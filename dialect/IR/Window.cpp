#include "dialect/IR/Window.h"

#include "dialect/Support/Errors.h"

using namespace mlir;

namespace mps {

Shape collect(ArrayRef<WindowAxis> window, int64_t WindowAxis::*field) {
  return Shape(llvm::map_range(
      window, [&](const WindowAxis &axis) { return axis.*field; }));
}

Extents collect(ArrayRef<WindowAxis> window, Extent WindowAxis::*field) {
  return Extents(llvm::map_range(window, std::mem_fn(field)));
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
    Extent steps = ceilDiv(axis.inputExtent, axis.stride) - 1;
    Extent total =
        maxOf(0, steps * axis.stride + axis.getSpan() - axis.inputExtent);
    axis.padBefore =
        floorDiv(total + (style == PaddingStyle::ONNX_SAME_LOWER ? 1 : 0), 2);
    axis.padAfter = total - axis.padBefore;
  }
}

LogicalResult resolveWindow(Operation *op, WindowAxis &axis,
                            const Extent &inputExtent, int64_t kernelExtent,
                            bool roundsUp) {
  auto styleAttr = op->getAttrOfType<PaddingStyleAttr>("padding_style");
  PaddingStyle style =
      styleAttr ? styleAttr.getValue() : PaddingStyle::EXPLICIT;
  if (style == PaddingStyle::EXPLICIT_OFFSET && !op->hasAttr("offsets"))
    return emitUnsupported(op)
           << "has the padding style EXPLICIT_OFFSET, but no offsets";
  axis.inputExtent = inputExtent;
  axis.kernelExtent = kernelExtent;
  if (inputExtent.isUnknown() || ShapedType::isDynamic(kernelExtent)) {
    axis.outputExtent = ShapedType::kDynamic;
    return success();
  }
  if (kernelExtent < 1 || kernelExtent > INT32_MAX)
    return op->emitOpError() << "has a window of extent " << kernelExtent;

  applyPaddingStyle(axis, style);
  Extent padded = inputExtent + axis.padBefore + axis.padAfter;
  Extent travel = padded - axis.getSpan() + (roundsUp ? axis.stride - 1 : 0);
  // An empty axis has no window, but any other needs one.
  if (!requireAtMost(0, travel * minOf(inputExtent, 1)))
    return op->emitOpError() << "has a window of " << axis.getSpan()
                             << " on a padded extent of " << padded.str();
  axis.outputExtent =
      decideAtMost(0, travel) ? floorDiv(travel, axis.stride) + 1 : Extent(0);
  return success();
}

FailureOr<Window> getTrailingWindow(Operation *op, const Extents &input,
                                    ArrayRef<int64_t> kernel, bool roundsUp) {
  if (input.size() < kernel.size())
    return op->emitOpError() << "has a window over " << kernel.size()
                             << " axes of " << formatShape(input);
  FailureOr<Window> window = readWindow(op, std::ssize(kernel));
  if (failed(window))
    return failure();
  for (auto [axis, extent, size] :
       llvm::zip(*window, input.takeBack(kernel.size()), kernel))
    if (failed(resolveWindow(op, axis, extent, size, roundsUp)))
      return failure();
  if (failed(verifyTapCount(op, getOutputShape(input, *window), kernel)))
    return failure();
  return window;
}

Extents getOutputShape(const Extents &input, ArrayRef<WindowAxis> window) {
  Extents shape = input.dropBack(window.size());
  shape.append(collect(window, &WindowAxis::outputExtent));
  return shape;
}

LogicalResult verifyTapCount(Operation *op, const Extents &output,
                             ArrayRef<int64_t> kernel) {
  Extents cells = output;
  llvm::append_range(cells, kernel);
  if (fitsElementLimit(cells))
    return success();
  return op->emitOpError() << "has " << formatShape(output) << " windows of "
                           << formatShape(kernel)
                           << ", which exceeds the limit of 2^48 cells";
}

} // namespace mps
