#include "dialect/IR/ConvolutionOps.h"
#include "dialect/Reference/Evaluators.h"
#include "dialect/Reference/Products.h"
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

namespace {

/// The input or the output, as cells (its batch and spatial axes) of channels.
struct Cells {
  Cells(const Extents &extents, const ConvolutionGeometry &geometry)
      : shape(applyPermutation(extents.toNumbers(), geometry.dataOrder)),
        pitches(applyPermutation(computeStrides(extents.toNumbers()),
                                 geometry.dataOrder)),
        channels(shape.pop_back_val()), channelPitch(pitches.pop_back_val()),
        groupSize(channels / geometry.groups) {}

  Shape shape, pitches;
  int64_t channels, channelPitch, groupSize;
};

} // namespace

/// The offset of the input's cell that the output's cell `at` reads through
/// `tap`, or if `isBackward` the other way round. Nothing for padding.
static std::optional<int64_t> findPartner(const Window &window, Index at,
                                          const Index &tap, bool isBackward,
                                          const Cells &partners) {
  for (auto [axis, position, k] :
       llvm::zip(window, MutableArrayRef(at).take_back(window.size()), tap)) {
    int64_t shift = k * axis.dilation - axis.padBefore;
    if (isBackward && (position - shift) % axis.stride != 0)
      return std::nullopt;
    position = isBackward ? (position - shift) / axis.stride
                          : position * axis.stride + shift;
  }
  for (auto [position, extent] : llvm::zip(at, partners.shape))
    if (position < 0 || position >= extent)
      return std::nullopt;
  return linearize(at, partners.pitches);
}

static std::vector<Index> listTaps(const Window &window) {
  std::vector<Index> taps;
  forEachIndex(collect(window, &WindowAxis::kernelExtent),
               [&](const Index &tap) { taps.push_back(tap); });
  return taps;
}

/// The output from the input, or the input's gradient from the output's.
static void slideWeights(const ConvolutionGeometry &geometry,
                         ArrayRef<double> data, ArrayRef<double> weights,
                         MutableArrayRef<double> result) {
  bool isBackward = !geometry.input;
  Cells input(geometry.inputShape, geometry),
      output(geometry.outputShape, geometry);
  const Cells &source = isBackward ? output : input,
              &target = isBackward ? input : output;
  std::vector<Index> taps = listTaps(geometry.window);
  int64_t tapCount = std::ssize(taps),
          matrixSize = source.groupSize * target.groupSize;

  // A matrix [source channel, target channel] for each tap and group.
  std::vector<int64_t> offsets =
      listOffsets(geometry.weightsShape.toNumbers(), geometry.weightsOrder);
  std::vector<double> matrices(weights.size());
  for (int64_t filter = 0, next = 0; filter < output.channels; ++filter)
    for (int64_t channel = 0, member = filter % output.groupSize;
         channel < input.groupSize; ++channel)
      for (int64_t tap = 0; tap < tapCount; ++tap)
        matrices[(tap * geometry.groups + filter / output.groupSize) *
                     matrixSize +
                 (isBackward ? member * input.groupSize + channel
                             : channel * output.groupSize + member)] =
            weights[offsets[next++]];

  shareTasks(
      llvm::product_of(target.shape), std::ssize(weights),
      [&](int64_t begin, int64_t end) {
        for (int64_t first = begin; first < end; first += rowsAtOnce) {
          auto cells = llvm::map_to_vector(
              llvm::seq(first, std::min(end, first + rowsAtOnce)),
              [&](int64_t cell) { return getIndexAt(target.shape, cell); });
          std::vector<double> sums(cells.size() * target.channels);
          const double *matrix = matrices.data();
          for (const Index &tap : taps) {
            SmallVector<FactorRow, rowsAtOnce> rows;
            for (auto [i, cell] : llvm::enumerate(cells))
              if (std::optional<int64_t> partner = findPartner(
                      geometry.window, cell, tap, isBackward, source))
                rows.push_back({&data[*partner], &sums[i * target.channels]});
            for (int64_t group = 0; group < geometry.groups;
                 ++group, matrix += matrixSize) {
              addProducts(rows, source.channelPitch, matrix, source.groupSize,
                          target.groupSize);
              for (FactorRow &row : rows)
                if (group + 1 < geometry.groups)
                  row = {row.factors + source.groupSize * source.channelPitch,
                         row.sums + target.groupSize};
            }
          }
          for (auto [i, cell] : llvm::enumerate(cells))
            for (int64_t channel = 0, start = linearize(cell, target.pitches);
                 channel < target.channels; ++channel)
              result[start + channel * target.channelPitch] =
                  sums[i * target.channels + channel];
        }
      });
}

/// Each weight gains the product of every input and output that it joins.
static void findWeightsGradient(const ConvolutionGeometry &geometry,
                                ArrayRef<double> x, ArrayRef<double> y,
                                MutableArrayRef<double> result) {
  Cells input(geometry.inputShape, geometry),
      output(geometry.outputShape, geometry);
  std::vector<Index> taps = listTaps(geometry.window);
  std::vector<int64_t> offsets =
      listOffsets(geometry.weightsShape.toNumbers(), geometry.weightsOrder);
  forEachIndex(output.shape, [&](const Index &at) {
    for (auto [tap, position] : llvm::enumerate(taps))
      if (std::optional<int64_t> source = findPartner(
              geometry.window, at, position, /*isBackward=*/false, input))
        for (int64_t filter = 0, target = linearize(at, output.pitches);
             filter < output.channels; ++filter)
          for (int64_t channel = 0; channel < input.groupSize; ++channel)
            result[offsets[(filter * input.groupSize + channel) * taps.size() +
                           tap]] +=
                y[target + filter * output.channelPitch] *
                x[*source +
                  (filter / output.groupSize * input.groupSize + channel) *
                      input.channelPitch];
  });
}

static Grid convolve(const Operands &in, Value value,
                     const ConvolutionGeometry &geometry) {
  auto read = [&](Value operand) { return in.at(operand).getReals(); };
  Grid result(value.getType());
  if (geometry.inputShape.getProduct() == 0 ||
      geometry.outputShape.getProduct() == 0)
    return result;
  if (geometry.weights)
    slideWeights(geometry,
                 read(geometry.input ? geometry.input : geometry.output),
                 read(geometry.weights), result.getWritableReals());
  else
    findWeightsGradient(geometry, read(geometry.input), read(geometry.output),
                        result.getWritableReals());
  return result;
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
