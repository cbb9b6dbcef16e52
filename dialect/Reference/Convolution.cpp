#include "dialect/IR/ConvolutionOps.h"
#include "dialect/Reference/Evaluators.h"
#include "dialect/Reference/Windows.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace mps {

/// The offset of each element of a tensor whose axes are walked in `order`.
static std::vector<int64_t> listOffsets(ArrayRef<int64_t> shape,
                                        ArrayRef<int64_t> order) {
  Shape pitches = applyPermutation(computeStrides(shape), order);
  std::vector<int64_t> offsets;
  forEachIndex(applyPermutation(shape, order), [&](const Index &index) {
    offsets.push_back(linearize(index, pitches));
  });
  return offsets;
}

/// Visits every product of a forward convolution, as the offsets of its input,
/// weight and output elements. Products with padding are left out.
template <typename Visit>
static void forEachProduct(const ConvolutionGeometry &geometry, Visit visit) {
  Shape input =
      applyPermutation(geometry.inputShape.toNumbers(), geometry.dataOrder);
  Shape output =
      applyPermutation(geometry.outputShape.toNumbers(), geometry.dataOrder);
  if (llvm::is_contained(input, 0) || llvm::is_contained(output, 0))
    return;
  Shape inputPitches = applyPermutation(
      computeStrides(geometry.inputShape.toNumbers()), geometry.dataOrder);
  Shape outputPitches = applyPermutation(
      computeStrides(geometry.outputShape.toNumbers()), geometry.dataOrder);
  // What remains of these is the batch and the spatial axes.
  int64_t depth = input.pop_back_val() / geometry.groups;
  int64_t filterCount = output.pop_back_val();
  int64_t channelPitch = inputPitches.pop_back_val();
  int64_t filterPitch = outputPitches.pop_back_val();

  // Indexed by filter, channel within the group, and tap.
  std::vector<int64_t> weights =
      listOffsets(geometry.weightsShape.toNumbers(), geometry.weightsOrder);
  int64_t tapCount = std::ssize(weights) / filterCount / depth;

  forEachIndex(output, [&](const Index &at) {
    int64_t tap = -1;
    forEachTap(geometry.window, at, [&](const Index &, const Index &cell) {
      ++tap;
      for (auto [position, extent] : llvm::zip(cell, input))
        if (position < 0 || position >= extent)
          return;
      int64_t source = linearize(cell, inputPitches);
      int64_t target = linearize(at, outputPitches);
      for (int64_t filter = 0; filter < filterCount; ++filter) {
        int64_t group = filter / (filterCount / geometry.groups);
        for (int64_t channel = 0; channel < depth; ++channel)
          visit(source + (group * depth + channel) * channelPitch,
                weights[(filter * depth + channel) * tapCount + tap],
                target + filter * filterPitch);
      }
    });
  });
}

/// Each product joins three elements. The one that is sought gains the product
/// of the two that are given.
static Grid convolve(const Operands &in, Value result,
                     const ConvolutionGeometry &geometry) {
  auto read = [&](Value operand) {
    return operand ? in.at(operand).getReals() : ArrayRef<double>();
  };
  ArrayRef<double> x = read(geometry.input);
  ArrayRef<double> w = read(geometry.weights);
  ArrayRef<double> y = read(geometry.output);
  std::vector<double> sums(elementCountOf(result));
  forEachProduct(geometry, [&](int64_t input, int64_t weight, int64_t output) {
    if (!geometry.output)
      sums[output] += x[input] * w[weight];
    else if (!geometry.input)
      sums[input] += y[output] * w[weight];
    else
      sums[weight] += y[output] * x[input];
  });
  const double *next = sums.data();
  return generate(result, [&](const Index &) { return *next++; });
}

template <typename Op>
static Grid evaluateConvolution(const Operands &in, Op op) {
  return convolve(in, op, *op.getGeometry());
}

template <typename... Ops>
static void addAll(EvaluatorTable &table) {
  (table.add(evaluateConvolution<Ops>), ...);
}

void addConvolutionEvaluators(EvaluatorTable &table) {
  addAll<
#define GET_OP_LIST
#include "dialect/IR/ConvolutionOps.cpp.inc"
      >(table);
}

} // namespace mps
