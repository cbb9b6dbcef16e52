#include "dialect/IR/ConvolutionGeometry.h"
#include "dialect/IR/ConvolutionOps.h"
#include "dialect/Reference/Evaluators.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace mps {

/// Visits every product of a forward convolution, as the offsets of its input,
/// weight and output elements. Products with padding are left out.
template <typename Visit>
static void forEachProduct(const ConvolutionGeometry &geometry,
                           ArrayRef<int64_t> inputShape,
                           ArrayRef<int64_t> weightsShape, Visit visit) {
  size_t spatialRank = geometry.window.size();
  int64_t channelAxis = geometry.dataOrder.back();
  ArrayRef<int64_t> spatialAxes =
      ArrayRef(geometry.dataOrder).drop_back().take_back(spatialRank);
  ArrayRef<int64_t> kernelAxes =
      ArrayRef(geometry.weightsOrder).take_back(spatialRank);
  Shape inputPitches = computeStrides(inputShape);
  Shape weightPitches = computeStrides(weightsShape);
  Shape kernel =
      llvm::map_to_vector<6>(geometry.window, [](const WindowAxis &axis) {
        return axis.kernelExtent;
      });

  int64_t output = 0;
  forEachIndex(geometry.outputShape, [&](const Index &at) {
    int64_t depth = inputShape[channelAxis] / geometry.groups;
    int64_t filter = at[channelAxis];
    int64_t group =
        filter / (geometry.outputShape[channelAxis] / geometry.groups);
    forEachIndex(kernel, [&](const Index &tap) {
      Index source = at;
      source[channelAxis] = group * depth;
      int64_t weight = filter * weightPitches[geometry.weightsOrder[0]];
      for (auto [axis, dim, kernelDim, k] :
           llvm::zip(geometry.window, spatialAxes, kernelAxes, tap)) {
        source[dim] =
            at[dim] * axis.stride + k * axis.dilation - axis.padBefore;
        if (source[dim] < 0 || source[dim] >= axis.inputExtent)
          return;
        weight += k * weightPitches[kernelDim];
      }
      int64_t input = linearize(source, inputPitches);
      int64_t inputStep = inputPitches[channelAxis];
      int64_t weightStep = weightPitches[geometry.weightsOrder[1]];
      for (int64_t channel = 0; channel < depth; ++channel)
        visit(input + channel * inputStep, weight + channel * weightStep,
              output);
    });
    ++output;
  });
}

static Grid fromReals(Value result, ArrayRef<double> values) {
  const double *next = values.begin();
  return generate(result, [&](const Index &) { return *next++; });
}

template <typename Op>
static Grid convolve(const Operands &in, Op op,
                     const ConvolutionGeometry &geometry) {
  ArrayRef<double> x = in.at(op.getInput()).getReals();
  ArrayRef<double> w = in.at(op.getWeights()).getReals();
  std::vector<double> y(elementCountOf(op));
  forEachProduct(geometry, shapeOf(op.getInput()), shapeOf(op.getWeights()),
                 [&](int64_t input, int64_t weight, int64_t output) {
                   y[output] += x[input] * w[weight];
                 });
  return fromReals(op, y);
}

static Grid evaluateConv2D(const Operands &in, Conv2DOp op) {
  return convolve(in, op,
                  *getConvolutionGeometry(op, 2, shapeOf(op.getInput()),
                                          shapeOf(op.getWeights())));
}

static Grid evaluateDepthwiseConv3D(const Operands &in, DepthwiseConv3DOp op) {
  return convolve(in, op,
                  *getDepthwise3DGeometry(op, shapeOf(op.getInput()),
                                          shapeOf(op.getWeights())));
}

static Grid evaluateConv2DDataGradient(const Operands &in,
                                       Conv2DDataGradientOp op) {
  ArrayRef<double> dy = in.at(op.getInput()).getReals();
  ArrayRef<double> w = in.at(op.getWeights()).getReals();
  std::vector<double> dx(elementCountOf(op));
  forEachProduct(
      *getConvolutionGeometry(op, 2, shapeOf(op), shapeOf(op.getWeights())),
      shapeOf(op), shapeOf(op.getWeights()),
      [&](int64_t input, int64_t weight, int64_t output) {
        dx[input] += dy[output] * w[weight];
      });
  return fromReals(op, dx);
}

void addConvolutionEvaluators(EvaluatorTable &table) {
  table.add(evaluateConv2D);
  table.add(evaluateDepthwiseConv3D);
  table.add(evaluateConv2DDataGradient);
}

} // namespace mps
