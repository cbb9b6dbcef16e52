#include "dialect/IR/ConvolutionGeometry.h"

#include "dialect/Support/Errors.h"

using namespace mlir;

namespace mps {
namespace {

/// An op's strides, dilations and padding, before they are matched to axes.
struct WindowAttributes {
  Shape strides, dilations, padding;
  PaddingStyle style = PaddingStyle::EXPLICIT;

  WindowAxis getAxis(int64_t entry) const {
    return {.stride = strides[entry],
            .dilation = dilations[entry],
            .padBefore = padding[2 * entry],
            .padAfter = padding[2 * entry + 1]};
  }
};

} // namespace

static FailureOr<Shape> getList(Operation *op, StringRef name, int64_t count,
                                int64_t lowest) {
  auto attr = op->getAttrOfType<DenseIntElementsAttr>(name);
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

static FailureOr<WindowAttributes> getWindowAttributes(Operation *op,
                                                       int64_t count) {
  FailureOr<Shape> strides = getList(op, "strides", count, 1);
  FailureOr<Shape> dilations = getList(op, "dilation_rates", count, 1);
  FailureOr<Shape> padding = getList(op, "explicit_padding", 2 * count, 0);
  if (failed(strides) || failed(dilations) || failed(padding))
    return failure();
  return WindowAttributes{
      *strides, *dilations, *padding,
      op->getAttrOfType<PaddingStyleAttr>("padding_style").getValue()};
}

/// Settles the padding and the output extent.
static LogicalResult resolve(Operation *op, PaddingStyle style,
                             WindowAxis &axis) {
  if (style == PaddingStyle::EXPLICIT_OFFSET)
    return emitUnsupported(op) << "has the padding style EXPLICIT_OFFSET";
  if (ShapedType::isDynamic(axis.inputExtent) ||
      ShapedType::isDynamic(axis.kernelExtent)) {
    axis.outputExtent = ShapedType::kDynamic;
    return success();
  }
  if (axis.kernelExtent < 1 || axis.kernelExtent > INT32_MAX)
    return op->emitOpError() << "has a window of extent " << axis.kernelExtent;

  int64_t span = (axis.kernelExtent - 1) * axis.dilation + 1;
  if (style == PaddingStyle::TF_VALID) {
    axis.padBefore = axis.padAfter = 0;
  } else if (style != PaddingStyle::EXPLICIT) {
    int64_t steps = llvm::divideCeilSigned(axis.inputExtent, axis.stride) - 1;
    int64_t total =
        std::max<int64_t>(0, steps * axis.stride + span - axis.inputExtent);
    axis.padBefore = (total + (style == PaddingStyle::ONNX_SAME_LOWER)) / 2;
    axis.padAfter = total - axis.padBefore;
  }
  int64_t padded = axis.inputExtent + axis.padBefore + axis.padAfter;
  if (padded < span && axis.inputExtent != 0)
    return op->emitOpError()
           << "has a window of " << span << " on a padded extent of " << padded;
  axis.outputExtent = padded < span ? 0 : (padded - span) / axis.stride + 1;
  return success();
}

/// Completes a geometry whose orders, strides and padding are set.
static LogicalResult resolve(Operation *op, PaddingStyle style,
                             ArrayRef<int64_t> input, ArrayRef<int64_t> weights,
                             ConvolutionGeometry &geometry) {
  size_t count = geometry.window.size();
  geometry.outputShape.assign(input.begin(), input.end());
  geometry.outputShape[geometry.dataOrder.back()] =
      weights[geometry.weightsOrder.front()];
  for (auto [axis, dataDim, weightsDim] :
       llvm::zip(geometry.window,
                 ArrayRef(geometry.dataOrder).drop_back().take_back(count),
                 ArrayRef(geometry.weightsOrder).take_back(count))) {
    axis.inputExtent = input[dataDim];
    axis.kernelExtent = weights[weightsDim];
    if (failed(resolve(op, style, axis)))
      return failure();
    geometry.outputShape[dataDim] = axis.outputExtent;
  }
  return success();
}

/// Where each of `letters` stands in the name of the op's layout.
static FailureOr<Shape> getOrder(Operation *op, StringRef attribute,
                                 const std::string &letters, size_t rank) {
  StringRef layout = stringifyEnum(
      op->getAttrOfType<TensorDataLayoutAttr>(attribute).getValue());
  if (!std::ranges::is_permutation(layout, letters))
    return op->emitOpError() << attribute << " cannot be " << layout;
  if (rank != layout.size())
    return op->emitOpError()
           << attribute << " " << layout << " does not fit rank " << rank;
  return Shape(llvm::map_range(letters, [&](char letter) {
    return static_cast<int64_t>(layout.find(letter));
  }));
}

FailureOr<ConvolutionGeometry>
getConvolutionGeometry(Operation *op, int64_t spatialRank,
                       ArrayRef<int64_t> input, ArrayRef<int64_t> weights) {
  std::string spatial = StringRef("DHW").take_back(spatialRank).str();
  FailureOr<Shape> dataOrder =
      getOrder(op, "data_layout", "N" + spatial + "C", input.size());
  FailureOr<Shape> weightsOrder =
      getOrder(op, "weights_layout", "OI" + spatial, weights.size());
  FailureOr<WindowAttributes> attributes =
      getWindowAttributes(op, spatialRank + 2);
  if (failed(dataOrder) || failed(weightsOrder) || failed(attributes))
    return failure();

  for (int64_t dim : {dataOrder->front(), dataOrder->back()}) {
    WindowAxis axis = attributes->getAxis(dim);
    if (axis.stride != 1 || axis.dilation != 1 || axis.padBefore != 0 ||
        axis.padAfter != 0)
      return op->emitOpError("strides, dilates or pads the batch or channels");
  }

  ConvolutionGeometry geometry{*dataOrder, *weightsOrder};
  geometry.groups = getInt64(op->getAttrOfType<IntegerAttr>("groups"));
  int64_t channels = input[dataOrder->back()];
  int64_t filters = weights[(*weightsOrder)[0]];
  int64_t filterDepth = weights[(*weightsOrder)[1]];
  auto isDivisible = [&](int64_t extent) {
    return ShapedType::isDynamic(extent) || extent % geometry.groups == 0;
  };
  if (geometry.groups < 1 || !isDivisible(channels) || !isDivisible(filters) ||
      (ShapedType::isStatic(channels) &&
       !areCompatible(channels / geometry.groups, filterDepth)))
    return op->emitOpError()
           << "weights " << formatShape(weights) << " in " << geometry.groups
           << " groups do not fit the channels of " << formatShape(input);

  for (int64_t dim : ArrayRef(*dataOrder).slice(1, spatialRank))
    geometry.window.push_back(attributes->getAxis(dim));
  if (failed(resolve(op, attributes->style, input, weights, geometry)))
    return failure();
  return geometry;
}

FailureOr<ConvolutionGeometry>
getDepthwise3DGeometry(Operation *op, ArrayRef<int64_t> input,
                       ArrayRef<int64_t> weights) {
  int64_t rank = std::ssize(input);
  if (rank < 4 || weights.size() != 4)
    return op->emitOpError()
           << "needs an input of rank 4 or more and weights of rank 4, but has "
           << formatShape(input) << " and " << formatShape(weights);
  auto axisAttr = op->getAttrOfType<IntegerAttr>("channel_axis");
  FailureOr<int64_t> channelDim =
      normalizeAxis(op, axisAttr ? getInt64(axisAttr) : -4, rank);
  FailureOr<WindowAttributes> attributes = getWindowAttributes(op, 3);
  if (failed(channelDim) || failed(attributes))
    return failure();
  int64_t batchRank = rank - 4;
  if (*channelDim < batchRank)
    return op->emitOpError("channel_axis must be among the last four axes");

  ConvolutionGeometry geometry;
  geometry.weightsOrder.push_back(*channelDim - batchRank);
  for (int64_t dim : llvm::seq(rank)) {
    if (dim == *channelDim)
      continue;
    geometry.dataOrder.push_back(dim);
    if (dim >= batchRank) {
      geometry.weightsOrder.push_back(dim - batchRank);
      geometry.window.push_back(
          attributes->getAxis(std::ssize(geometry.window)));
    }
  }
  geometry.dataOrder.push_back(*channelDim);

  geometry.groups = input[*channelDim];
  int64_t filters = weights[geometry.weightsOrder.front()];
  if (!areCompatible(filters, geometry.groups) &&
      (geometry.groups == 0 || filters % geometry.groups != 0))
    return op->emitOpError() << "has " << filters << " filters for "
                             << geometry.groups << " channels";
  if (failed(resolve(op, attributes->style, input, weights, geometry)))
    return failure();
  return geometry;
}

} // namespace mps
