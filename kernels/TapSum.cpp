#include "kernels/TapSum.h"

#include "kernels/Layout.h"
#include "kernels/Vectorised.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

namespace mps {

namespace {

/// The taps of one axis that reach a result cell: `count` of them, starting
/// with `tap` at the source cell `cell`.
struct Reach {
  int64_t tap = 0;
  int64_t cell = 0;
  int64_t count = 0;
};

/// One spatial axis, seen from the result.
struct AxisWalk {
  AxisWalk() = default;
  AxisWalk(const ConvolutionAxis &axis, bool isTransposed)
      : axis(axis), isTransposed(isTransposed), sourceExtent(axis.inputExtent),
        resultExtent(axis.outputExtent), cellStep(axis.dilation) {
    if (isTransposed) {
      std::swap(sourceExtent, resultExtent);
      int64_t common = std::gcd(axis.stride, axis.dilation);
      tapStep = axis.stride / common;
      cellStep = -axis.dilation / common;
    }
  }

  Reach getReach(int64_t position) const {
    return isTransposed ? getWindowsOver(position) : getWindowAt(position);
  }

  Reach getWindowAt(int64_t position) const {
    int64_t start = position * axis.stride - axis.padBefore;
    int64_t first = start < 0 ? divideUp(-start, axis.dilation) : 0;
    int64_t end = axis.kernelExtent;
    if (start + (end - 1) * axis.dilation >= sourceExtent)
      end = divideUp(sourceExtent - start, axis.dilation);
    return {first, start + first * axis.dilation, end - first};
  }

  Reach getWindowsOver(int64_t position) const {
    int64_t padded = position + axis.padBefore;
    for (int64_t cell = std::min(padded / axis.stride, sourceExtent - 1);
         cell >= 0; --cell) {
      int64_t offset = padded - cell * axis.stride;
      int64_t tap = offset / axis.dilation;
      if (tap >= axis.kernelExtent)
        break;
      if (offset % axis.dilation == 0)
        return {tap, cell,
                std::min(cell / -cellStep + 1,
                         divideUp(axis.kernelExtent - tap, tapStep))};
    }
    return {};
  }

  ConvolutionAxis axis;
  bool isTransposed = false;
  int64_t sourceExtent = 1;
  int64_t resultExtent = 1;
  /// From one tap of a Reach to the next.
  int64_t tapStep = 1;
  int64_t cellStep = 1;
};

/// Distances in floats, in the source and in the weights.
struct Offset {
  int64_t source = 0;
  int64_t weights = 0;

  void add(Offset other) {
    source += other.source;
    weights += other.weights;
  }
};

/// The taps of one result cell.
struct Window {
  Offset first;
  std::array<int64_t, 3> counts;
};

struct TapSum {
  TapSum(const ConvolutionShape &shape, const float *source,
         const float *weights, float *result);

  const float *source;
  /// Null if the source holds products.
  const float *weights;
  float *result;
  int64_t channels;
  int64_t imageStride;
  /// Padded in front with unit axes.
  std::array<AxisWalk, 3> walks;
  std::array<int64_t, 3> cellStrides{};
  std::array<Offset, 3> tapStrides;
  std::array<Offset, 3> steps;
};

template <int Width>
struct Lanes {
  using Vector [[gnu::vector_size(Width * sizeof(float))]] = float;
};

} // namespace

TapSum::TapSum(const ConvolutionShape &shape, const float *source,
               const float *weights, float *result)
    : source(source), weights(weights), result(result),
      channels(shape.getResultChannels()) {
  for (size_t i = 0; i < shape.axes.size(); ++i)
    walks[walks.size() - shape.axes.size() + i] = {shape.axes[i],
                                                   shape.isTransposed};
  int64_t cellStride = weights ? channels : channels * shape.getTapCount();
  int64_t tapStride = channels;
  for (size_t i = walks.size(); i-- > 0;) {
    const AxisWalk &walk = walks[i];
    cellStrides[i] = cellStride;
    tapStrides[i] = weights ? Offset{0, tapStride} : Offset{tapStride, 0};
    steps[i] = {walk.cellStep * cellStride +
                    walk.tapStep * tapStrides[i].source,
                walk.tapStep * tapStrides[i].weights};
    cellStride *= walk.sourceExtent;
    tapStride *= walk.axis.kernelExtent;
  }
  imageStride = cellStride;
}

/// Sums `Width` channels of one cell in registers.
template <int Width>
[[gnu::always_inline]] static inline void
sumChannels(const TapSum &sum, const Window &window, int64_t channel,
            float *cell) {
  typename Lanes<Width>::Vector total = {}, term, weight;
  Offset plane = window.first;
  plane.add({channel, channel});
  for (int64_t z = 0; z < window.counts[0]; ++z, plane.add(sum.steps[0])) {
    Offset row = plane;
    for (int64_t y = 0; y < window.counts[1]; ++y, row.add(sum.steps[1])) {
      Offset at = row;
      for (int64_t x = 0; x < window.counts[2]; ++x, at.add(sum.steps[2])) {
        std::memcpy(&term, sum.source + at.source, sizeof(term));
        if (sum.weights) {
          std::memcpy(&weight, sum.weights + at.weights, sizeof(weight));
          term *= weight;
        }
        total += term;
      }
    }
  }
  std::memcpy(cell + channel, &total, sizeof(total));
}

/// Sums the channels from `channel` on, in ever narrower blocks.
template <int Width>
[[gnu::always_inline]] static inline void
sumCell(const TapSum &sum, const Window &window, int64_t channel, float *cell) {
  for (; channel + Width <= sum.channels; channel += Width)
    sumChannels<Width>(sum, window, channel, cell);
  if constexpr (Width > 1)
    if (channel < sum.channels)
      sumCell<Width / 2>(sum, window, channel, cell);
}

[[gnu::always_inline]] static inline void
placeWindow(const TapSum &sum, size_t axis, int64_t position, Window &window) {
  Reach reach = sum.walks[axis].getReach(position);
  window.first.add({reach.cell * sum.cellStrides[axis] +
                        reach.tap * sum.tapStrides[axis].source,
                    reach.tap * sum.tapStrides[axis].weights});
  window.counts[axis] = reach.count;
}

/// Computes the cells from `begin` to `end` of one row along the last axis.
MPS_VECTORISED static void sumRow(const TapSum &sum, int64_t row, int64_t begin,
                                  int64_t end) {
  int64_t depth = sum.walks[0].resultExtent;
  int64_t height = sum.walks[1].resultExtent;
  Window rowWindow{.first = {.source = row / height / depth * sum.imageStride}};
  placeWindow(sum, 0, row / height % depth, rowWindow);
  placeWindow(sum, 1, row % height, rowWindow);

  float *cells = sum.result + row * sum.walks[2].resultExtent * sum.channels;
  for (int64_t position = begin; position < end; ++position) {
    Window window = rowWindow;
    placeWindow(sum, 2, position, window);
    sumCell<64>(sum, window, 0, cells + position * sum.channels);
  }
}

void sumWeightedTaps(const ConvolutionShape &shape, const float *source,
                     const float *weights, float *result) {
  TapSum sum(shape, source, weights, result);
  int64_t width = sum.walks[2].resultExtent;
  int64_t rows =
      shape.batch * sum.walks[0].resultExtent * sum.walks[1].resultExtent;
  // Rows are cut up because audio has only one.
  constexpr int64_t floatsPerPiece = 8192;
  int64_t piece = divideUp(floatsPerPiece, sum.channels);
#pragma omp parallel for collapse(2) schedule(static)
  for (int64_t row = 0; row < rows; ++row)
    for (int64_t begin = 0; begin < width; begin += piece)
      sumRow(sum, row, begin, std::min(begin + piece, width));
}

void sumTapProducts(const ConvolutionShape &shape, const float *products,
                    float *result) {
  sumWeightedTaps(shape, products, /*weights=*/nullptr, result);
}

} // namespace mps
