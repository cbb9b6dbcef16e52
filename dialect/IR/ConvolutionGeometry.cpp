#include "dialect/IR/ConvolutionGeometry.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mps {

FailureOr<Shape> getLayoutOrder(Operation *op, StringRef attribute,
                                StringRef letters, size_t rank) {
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

/// Sets the orders and the window of an op that names its layouts.
static LogicalResult readLayouts(Operation *op, const std::string &spatial,
                                 ConvolutionGeometry &geometry) {
  FailureOr<Shape> dataOrder = getLayoutOrder(
      op, "data_layout", "N" + spatial + "C", geometry.inputShape.size());
  FailureOr<Shape> weightsOrder = getLayoutOrder(
      op, "weights_layout", "OI" + spatial, geometry.weightsShape.size());
  FailureOr<Window> everyAxis = readWindow(op, std::ssize(spatial) + 2);
  if (failed(dataOrder) || failed(weightsOrder) || failed(everyAxis))
    return failure();

  for (int64_t dim : {dataOrder->front(), dataOrder->back()}) {
    const WindowAxis &axis = (*everyAxis)[dim];
    if (axis.stride != 1 || axis.dilation != 1 || axis.padBefore != 0 ||
        axis.padAfter != 0)
      return op->emitOpError("strides, dilates or pads the batch or channels");
  }
  geometry.dataOrder = *dataOrder;
  geometry.weightsOrder = *weightsOrder;
  for (int64_t dim : ArrayRef(*dataOrder).slice(1, spatial.size()))
    geometry.window.push_back((*everyAxis)[dim]);
  return success();
}

// These three set the orders, the window and the groups, and give the number of
// filters.

static FailureOr<Extent> readDense(Operation *op, const std::string &spatial,
                                   ConvolutionGeometry &geometry) {
  if (failed(readLayouts(op, spatial, geometry)))
    return failure();
  auto groupsAttr = op->getAttrOfType<IntegerAttr>("groups");
  int64_t groups = geometry.groups = groupsAttr ? getInt64(groupsAttr) : 1;
  Extent channels = geometry.inputShape[geometry.dataOrder.back()];
  Extent filters = geometry.weightsShape[geometry.weightsOrder[0]];
  Extent filterDepth = geometry.weightsShape[geometry.weightsOrder[1]];
  auto isDivisible = [&](const Extent &extent) {
    return extent.isUnknown() || requireMultiple(extent, groups);
  };
  if (groups < 1 || !isDivisible(channels) || !isDivisible(filters) ||
      (!channels.isUnknown() &&
       !areCompatible(floorDiv(channels, groups), filterDepth)))
    return op->emitOpError()
           << "weights " << formatShape(geometry.weightsShape) << " in "
           << groups << " groups do not fit the channels of "
           << formatShape(geometry.inputShape);
  return filters;
}

static FailureOr<Extent> readDepthwise2D(Operation *op,
                                         ConvolutionGeometry &geometry) {
  if (failed(readLayouts(op, "HW", geometry)))
    return failure();
  // The filters of one channel are neighbours in the output.
  std::swap(geometry.weightsOrder[0], geometry.weightsOrder[1]);
  Extent channels = geometry.weightsShape[geometry.weightsOrder[0]];
  Extent multiplier = geometry.weightsShape[geometry.weightsOrder[1]];
  Extent given = geometry.inputShape[geometry.dataOrder.back()];
  if (!areCompatible(channels, given))
    return op->emitOpError() << "has weights for " << channels.str()
                             << " channels, but an input with " << given.str();
  geometry.groups = given;
  return multiplyExtents(channels, multiplier);
}

static FailureOr<Extent> readDepthwise3D(Operation *op,
                                         ConvolutionGeometry &geometry) {
  int64_t rank = std::ssize(geometry.inputShape);
  if (rank < 4 || geometry.weightsShape.size() != 4)
    return op->emitOpError()
           << "needs an input of rank 4 or more and weights of rank 4, but has "
           << formatShape(geometry.inputShape) << " and "
           << formatShape(geometry.weightsShape);
  auto axisAttr = op->getAttrOfType<IntegerAttr>("channel_axis");
  FailureOr<int64_t> channelDim =
      normalizeAxis(op, axisAttr ? getInt64(axisAttr) : -4, rank);
  FailureOr<Window> window = readWindow(op, 3);
  if (failed(channelDim) || failed(window))
    return failure();
  int64_t batchRank = rank - 4;
  if (*channelDim < batchRank)
    return op->emitOpError("channel_axis must be among the last four axes");

  geometry.window = *window;
  geometry.weightsOrder.push_back(*channelDim - batchRank);
  for (int64_t dim : llvm::seq(rank)) {
    if (dim == *channelDim)
      continue;
    geometry.dataOrder.push_back(dim);
    if (dim >= batchRank)
      geometry.weightsOrder.push_back(dim - batchRank);
  }
  geometry.dataOrder.push_back(*channelDim);

  int64_t filters = geometry.weightsShape[geometry.weightsOrder.front()];
  geometry.groups = geometry.inputShape[*channelDim];
  if (!areCompatible(filters, geometry.groups) &&
      (geometry.groups == 0 || filters % geometry.groups != 0))
    return op->emitOpError() << "has " << filters << " filters for "
                             << geometry.groups << " channels";
  return Extent(filters);
}

/// Derives the rest of a geometry from the shapes of its input and weights.
static LogicalResult resolve(Operation *op, ConvolutionKind kind,
                             ConvolutionGeometry &geometry) {
  FailureOr<Extent> filters =
      kind == ConvolutionKind::Depthwise2D ? readDepthwise2D(op, geometry)
      : kind == ConvolutionKind::Depthwise3D
          ? readDepthwise3D(op, geometry)
          : readDense(op, kind == ConvolutionKind::Dense2D ? "HW" : "DHW",
                      geometry);
  if (failed(filters))
    return failure();
  geometry.outputShape = geometry.inputShape;
  geometry.outputShape[geometry.dataOrder.back()] = *filters;
  for (auto [axis, dataDim, weightsDim] : llvm::zip(
           geometry.window, geometry.getSpatialAxes(),
           ArrayRef(geometry.weightsOrder).take_back(geometry.window.size()))) {
    if (failed(resolveWindow(op, axis, geometry.inputShape[dataDim],
                             geometry.weightsShape[weightsDim])))
      return failure();
    geometry.outputShape[dataDim] = axis.outputExtent;
  }
  return success();
}

FailureOr<ConvolutionGeometry> getConvolutionGeometry(Operation *op,
                                                      ConvolutionKind kind,
                                                      ConvolutionRole first,
                                                      ConvolutionRole second) {
  bool hasShape = op->getNumOperands() == 3;
  FailureOr<Extents> given =
      hasShape ? getExtents(op, op->getOperand(2)) : Extents();
  if (failed(given) ||
      failed(verifySameElementType(op, op->getOperands().take_front(2))))
    return failure();
  auto find = [&](ConvolutionRole role) {
    return role == first    ? op->getOperand(0)
           : role == second ? op->getOperand(1)
                            : Value();
  };
  auto getShape = [&](Value operand) {
    return operand ? extentsOf(operand) : *given;
  };
  ConvolutionGeometry geometry{find(ConvolutionRole::Input),
                               find(ConvolutionRole::Weights),
                               find(ConvolutionRole::Output)};
  geometry.inputShape = getShape(geometry.input);
  geometry.weightsShape = getShape(geometry.weights);
  if (failed(resolve(op, kind, geometry)))
    return failure();
  if (!hasShape)
    return geometry;

  Extents output = getShape(geometry.output);
  if (!llvm::all_of_zip(geometry.outputShape, output, areCompatible))
    return op->emitOpError()
           << "convolving " << formatShape(geometry.inputShape) << " gives "
           << formatShape(geometry.outputShape) << ", not "
           << formatShape(output);
  geometry.outputShape = output;

  if (!geometry.weights) {
    // The weights' gradient lays out every window of the input.
    Extents windows = output;
    windows[geometry.dataOrder.back()] =
        geometry.inputShape[geometry.dataOrder.back()];
    if (failed(verifyTapCount(
            op, windows, collect(geometry.window, &WindowAxis::kernelExtent))))
      return failure();
  }
  return geometry;
}

} // namespace mps
