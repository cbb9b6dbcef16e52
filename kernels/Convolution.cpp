// Chooses how to run a convolution. docs/kernels.md gives the reasons.

#include "kernels/Matmul.h"
#include "kernels/OneDnn.h"
#include "kernels/Operations.h"
#include "kernels/TapSum.h"

#include <algorithm>
#include <cstring>

namespace mps {
namespace {

/// One filter for each channel, in either direction.
class DepthwiseKernel final : public WeightedKernel {
public:
  explicit DepthwiseKernel(const ConvolutionShape &shape)
      : shape(shape), filters{shape.groups, shape.getTapCount()},
        transpose(onednn::createCopy(Layout::rowMajor(filters),
                                     Layout::columnMajor(filters))) {}

  std::string describe() const override { return "depthwise"; }

  Footprint getFootprint() const override {
    return {floatBytes(multiplyAll(filters)), transpose.scratchBytes};
  }

  void packWeights(const float *weights, float *packed,
                   void *scratch) const override {
    transpose.run(weights, packed, scratch);
  }

  void run(const float *input, const float *weights, float *result,
           void *scratch) const override {
    sumWeightedTaps(shape, input, weights, result);
  }

private:
  ConvolutionShape shape;
  std::vector<int64_t> filters;
  onednn::UnaryKernel transpose;
};

/// Multiplies every source cell by the weights of all taps in one matmul, then
/// adds the products up where they overlap.
class OverlapAddKernel final : public WeightedKernel {
public:
  OverlapAddKernel(const ConvolutionShape &shape, bool packWeights)
      : shape(shape) {
    int64_t taps = shape.getTapCount();
    int64_t columns = taps * shape.getResultChannels();
    product = createProductKernel({.rows = shape.getSourceCells(),
                                   .depth = shape.getSourceChannels(),
                                   .columns = columns,
                                   .packRhs = packWeights});
    productBytes = alignScratch(floatBytes(shape.getSourceCells() * columns));
    matrixBytes = alignScratch(floatBytes(shape.getSourceChannels() * columns));

    // The matrix is [source channel, tap, result channel].
    Layout given =
        Layout::rowMajor({shape.outputChannels, shape.inputChannels, taps});
    Layout matrix{given.shape, {1, columns, shape.getResultChannels()}};
    if (shape.isTransposed)
      std::swap(matrix.strides[0], matrix.strides[1]);
    toMatrix = onednn::createCopy(given, matrix);
  }

  std::string describe() const override {
    return product->describe() + " + overlap-add";
  }

  Footprint getFootprint() const override {
    Footprint inner = product->getFootprint();
    size_t runBytes = productBytes + inner.runScratchBytes;
    if (inner.packedWeightBytes == 0)
      return {matrixBytes, toMatrix.scratchBytes, runBytes};
    return {inner.packedWeightBytes,
            matrixBytes +
                std::max(toMatrix.scratchBytes, inner.packScratchBytes),
            runBytes};
  }

  void packWeights(const float *weights, float *packed,
                   void *scratch) const override {
    if (product->getFootprint().packedWeightBytes == 0) {
      toMatrix.run(weights, packed, scratch);
      return;
    }
    auto *matrix = static_cast<float *>(scratch);
    toMatrix.run(weights, matrix, advanceBytes(scratch, matrixBytes));
    product->packWeights(matrix, packed, advanceBytes(scratch, matrixBytes));
  }

  void run(const float *input, const float *weights, float *result,
           void *scratch) const override {
    auto *products = static_cast<float *>(scratch);
    product->run(input, weights, products, advanceBytes(scratch, productBytes));
    sumTapProducts(shape, products, result);
  }

private:
  ConvolutionShape shape;
  std::unique_ptr<WeightedKernel> product;
  onednn::UnaryKernel toMatrix;
  size_t productBytes;
  size_t matrixBytes;
};

/// Runs a long signal as equal segments. The time that oneDNN 2 takes to plan a
/// convolution grows with its width, to over a second for a few seconds of
/// audio.
class SegmentedKernel final : public WeightedKernel {
public:
  static constexpr int64_t maxSegment = 4096;

  SegmentedKernel(const ConvolutionShape &shape, const Layout &weights)
      : shape(shape), segment(shape.axes.front()) {
    int64_t count = divideUp(segment.outputExtent, maxSegment);
    segment.outputExtent = divideUp(segment.outputExtent, count);
    segment.inputExtent = segment.getCoveredExtent();
    segment.padBefore = 0;
    ConvolutionShape part = shape;
    part.batch = 1;
    part.axes = {segment};
    body = onednn::createConvolution(part, weights);
  }

  std::string describe() const override {
    return body->describe() + " in segments";
  }

  Footprint getFootprint() const override {
    Footprint footprint = body->getFootprint();
    footprint.runScratchBytes += getPaddedBytes();
    return footprint;
  }

  void packWeights(const float *weights, float *packed,
                   void *scratch) const override {
    body->packWeights(weights, packed, scratch);
  }

  void run(const float *input, const float *weights, float *result,
           void *scratch) const override {
    const ConvolutionAxis &whole = shape.axes.front();
    int64_t step = segment.outputExtent;
    for (int64_t i = 0; i < shape.batch; ++i) {
      for (int64_t next = 0; next < whole.outputExtent; next += step) {
        // The last segment overlaps the one before it.
        int64_t first = std::min(next, whole.outputExtent - step);
        body->run(getCells(input, first * whole.stride - whole.padBefore,
                           static_cast<float *>(scratch)),
                  weights, result + first * shape.outputChannels,
                  advanceBytes(scratch, getPaddedBytes()));
      }
      input += whole.inputExtent * shape.inputChannels;
      result += whole.outputExtent * shape.outputChannels;
    }
  }

private:
  size_t getPaddedBytes() const {
    return alignScratch(floatBytes(segment.inputExtent * shape.inputChannels));
  }

  /// A segment's input: in place, or in `padded` if it passes an end.
  const float *getCells(const float *signal, int64_t start,
                        float *padded) const {
    int64_t channels = shape.inputChannels;
    int64_t begin = std::max<int64_t>(start, 0);
    int64_t end =
        std::min(start + segment.inputExtent, shape.axes.front().inputExtent);
    if (end - begin == segment.inputExtent)
      return signal + start * channels;
    std::fill_n(padded, segment.inputExtent * channels, 0.0F);
    if (begin < end)
      std::memcpy(padded + (begin - start) * channels,
                  signal + begin * channels,
                  floatBytes((end - begin) * channels));
    return padded;
  }

  ConvolutionShape shape;
  ConvolutionAxis segment;
  std::unique_ptr<WeightedKernel> body;
};

} // namespace

static bool suitsOverlapAdd(const ConvolutionShape &shape) {
  // The products must not dwarf the operands.
  constexpr int64_t maxGrowth = 4;
  int64_t source = shape.getSourceCells() * shape.getSourceChannels();
  int64_t result = shape.getResultCells() * shape.getResultChannels();
  int64_t products =
      shape.getSourceCells() * shape.getTapCount() * shape.getResultChannels();
  if (shape.groups != 1 || products > maxGrowth * (source + result))
    return false;
  if (shape.isTransposed)
    return true;
  // oneDNN's vectors run along the output channels, and so stay mostly empty.
  constexpr int64_t maxNarrowChannels = 4;
  return shape.outputChannels <= maxNarrowChannels &&
         shape.getSourceCells() <= 2 * shape.getResultCells();
}

static std::unique_ptr<WeightedKernel>
createKernel(const ConvolutionShape &shape, bool packWeights) {
  if (shape.groups > 1 && shape.groups == shape.inputChannels &&
      shape.groups == shape.outputChannels)
    return std::make_unique<DepthwiseKernel>(shape);
  if (shape.groups == 1 &&
      std::ranges::all_of(shape.axes, &ConvolutionAxis::isPointwise))
    return createProductKernel({.rows = shape.getSourceCells(),
                                .depth = shape.getSourceChannels(),
                                .columns = shape.getResultChannels(),
                                .transposeRhs = !shape.isTransposed,
                                .packRhs = packWeights});
  if (suitsOverlapAdd(shape))
    return std::make_unique<OverlapAddKernel>(shape, packWeights);

  std::vector<int64_t> weights = shape.collect(&ConvolutionAxis::kernelExtent);
  weights.insert(weights.begin(), {shape.outputChannels / shape.groups,
                                   shape.inputChannels / shape.groups});
  if (shape.groups > 1)
    weights.insert(weights.begin(), shape.groups);
  if (!shape.isTransposed && shape.axes.size() == 1 &&
      shape.axes.front().outputExtent > SegmentedKernel::maxSegment)
    return std::make_unique<SegmentedKernel>(shape, Layout::rowMajor(weights));
  return onednn::createConvolution(shape, Layout::rowMajor(weights));
}

static std::unique_ptr<Primitive> create(const PrimitiveSpec &spec,
                                         bool isTransposed) {
  return makePrimitive(
      spec, createKernel(ConvolutionShape::fromSpec(spec, isTransposed),
                         spec.operands[1].isPacked));
}

std::unique_ptr<Primitive> createConvolution(const PrimitiveSpec &spec) {
  return create(spec, /*isTransposed=*/false);
}

std::unique_ptr<Primitive>
createTransposedConvolution(const PrimitiveSpec &spec) {
  return create(spec, /*isTransposed=*/true);
}

} // namespace mps
