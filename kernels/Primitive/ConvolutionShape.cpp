#include "kernels/Primitive/ConvolutionShape.h"

#include "kernels/Base/Layout.h"
#include "kernels/Primitive/Operations.h"

#include <algorithm>

namespace mps {

static int64_t getWindowExtent(const ConvolutionAxis &axis) {
  return (axis.kernelExtent - 1) * axis.dilation + 1;
}

int64_t ConvolutionAxis::getCoveredExtent() const {
  return (outputExtent - 1) * stride + getWindowExtent(*this);
}

int64_t ConvolutionAxis::getPadAfter() const {
  return std::max<int64_t>(getCoveredExtent() - padBefore - inputExtent, 0);
}

static void checkAxis(const ConvolutionAxis &axis, int64_t padAfter) {
  require(axis.stride > 0 && axis.dilation > 0,
          "positive strides and dilations");
  require(axis.padBefore >= 0 && padAfter >= 0, "padding that is not negative");
  int64_t travel =
      axis.padBefore + axis.inputExtent + padAfter - getWindowExtent(axis);
  require(travel >= 0 && travel / axis.stride + 1 == axis.outputExtent,
          "one output cell for each window");
}

/// Resets a stride or dilation that is never stepped by, since oneDNN keeps its
/// best code for unit ones.
static ConvolutionAxis simplify(ConvolutionAxis axis) {
  if (axis.kernelExtent == 1)
    axis.dilation = 1;
  if (axis.outputExtent == 1) {
    int64_t travel = axis.padBefore + axis.inputExtent - getWindowExtent(axis);
    axis.stride = std::max<int64_t>(travel + 1, 1);
  }
  return axis;
}

ConvolutionShape ConvolutionShape::fromSpec(const ConvolutionSpec &spec) {
  const auto &source = spec.contraction.input.shape;
  const auto &sums = spec.contraction.sumsShape;
  const auto &input = spec.isTransposed ? sums : source;
  const auto &output = spec.isTransposed ? source : sums;
  const auto &weights = spec.contraction.weights.shape;
  size_t rank = spec.windows.size() + 2;
  require(rank >= 3 && rank <= 5 && input.size() == rank &&
              weights.size() == rank && output.size() == rank,
          "one to three windows, and operands with an axis for each");

  ConvolutionShape shape{spec.isTransposed, input.front(), input.back(),
                         output.back(), spec.groups};
  require(output.front() == shape.batch, "one batch size");
  require(weights[0] == shape.outputChannels &&
              weights[1] * shape.groups == shape.inputChannels &&
              shape.outputChannels % shape.groups == 0,
          "weights and groups that match the channels");

  for (size_t i = 0; i < spec.windows.size(); ++i) {
    const WindowSpec &window = spec.windows[i];
    ConvolutionAxis axis{input[i + 1],  output[i + 1],   weights[i + 2],
                         window.stride, window.dilation, window.padBefore};
    checkAxis(axis, window.padAfter);
    axis = simplify(axis);
    if (!axis.isPointwise() || axis.inputExtent > 1)
      shape.axes.push_back(axis);
  }
  if (shape.axes.empty())
    shape.axes.emplace_back();
  return shape;
}

std::vector<int64_t>
ConvolutionShape::collect(int64_t ConvolutionAxis::*field) const {
  std::vector<int64_t> values(axes.size());
  std::ranges::transform(axes, values.begin(), std::mem_fn(field));
  return values;
}

int64_t ConvolutionShape::getTapCount() const {
  return multiplyAll(collect(&ConvolutionAxis::kernelExtent));
}

int64_t ConvolutionShape::countCells(bool ofInput) const {
  return batch * multiplyAll(collect(ofInput ? &ConvolutionAxis::inputExtent
                                             : &ConvolutionAxis::outputExtent));
}

} // namespace mps
