#include "kernels/OneDnn/OneDnnConvolution.h"

#include "kernels/OneDnn/OneDnn.h"

#include <algorithm>

namespace mps {
namespace {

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

  void packWeights(const void *weights, void *packed,
                   void *scratch) const override {
    body->packWeights(weights, packed, scratch);
  }

  void run(const float *input, const void *weights, const Output &output,
           void *scratch) const override {
    float *result = output.matrix;
    const ConvolutionAxis &whole = shape.axes.front();
    int64_t step = segment.outputExtent;
    for (int64_t i = 0; i < shape.batch; ++i) {
      for (int64_t next = 0; next < whole.outputExtent; next += step) {
        // The last segment overlaps the one before it.
        int64_t first = std::min(next, whole.outputExtent - step);
        body->run(getCells(input, first * whole.stride - whole.padBefore,
                           static_cast<float *>(scratch)),
                  weights,
                  {output.columns, result + first * shape.outputChannels},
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
      copyUnalignedFloats(signal + begin * channels, (end - begin) * channels,
                          padded + (begin - start) * channels);
    return padded;
  }

  ConvolutionShape shape;
  ConvolutionAxis segment;
  std::unique_ptr<WeightedKernel> body;
};

} // namespace

std::unique_ptr<WeightedKernel>
createOneDnnConvolution(const ConvolutionShape &shape) {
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

} // namespace mps
