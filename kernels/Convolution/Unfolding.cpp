#include "kernels/Convolution/Unfolding.h"

#include <algorithm>
#include <array>

namespace mps {
namespace {

class Unfolder {
public:
  explicit Unfolder(const ConvolutionShape &shape)
      : isTransposed(shape.isTransposed), channels(shape.getSourceChannels()),
        depth(channels / shape.groups) {
    std::ranges::copy_backward(shape.axes, axes.end());
    hasDenseRows = !isTransposed && shape.groups == 1 && axes[2].dilation == 1;
  }

  void operator()(const float *input, int64_t first, int64_t count, float *rows,
                  int64_t stride) const {
    int64_t width = getResultExtent(2);
    while (count > 0) {
      int64_t x = first % width, cells = std::min(count, width - x);
      unfoldLine(input, first / width, x, cells, rows, stride);
      first += cells;
      count -= cells;
      rows += cells * stride;
    }
  }

private:
  int64_t getSourceExtent(size_t axis) const {
    return isTransposed ? axes[axis].outputExtent : axes[axis].inputExtent;
  }
  int64_t getResultExtent(size_t axis) const {
    return isTransposed ? axes[axis].inputExtent : axes[axis].outputExtent;
  }

  /// The source cell that a result cell reads through `tap`, or -1.
  int64_t findSource(size_t i, int64_t position, int64_t tap) const {
    const ConvolutionAxis &axis = axes[i];
    int64_t shift = tap * axis.dilation - axis.padBefore;
    int64_t source = position * axis.stride + shift;
    if (isTransposed)
      source = (position - shift) % axis.stride == 0
                   ? (position - shift) / axis.stride
                   : -1;
    return source >= 0 && source < getSourceExtent(i) ? source : -1;
  }

  /// Short runs are the rule in a first layer, where a call would dominate.
  static void copyFloats(const float *source, int64_t count, float *target) {
    constexpr int64_t chunk = 4, maxInline = 32;
    if (count < chunk || count > maxInline) {
      copyUnalignedFloats(source, count, target);
      return;
    }
    for (int64_t next = 0; next < count; next += chunk) {
      int64_t i = std::min(next, count - chunk);
      copyUnalignedFloats(source + i, chunk, target + i);
    }
  }

  /// The taps along the last axis, for the result cell `x`.
  void unfoldTaps(const float *line, int64_t x, float *row) const {
    int64_t taps = axes[2].kernelExtent;
    int64_t start = x * axes[2].stride - axes[2].padBefore;
    if (line && hasDenseRows && start >= 0 &&
        start + taps <= axes[2].inputExtent) {
      copyFloats(line + start * channels, taps * depth, row);
      return;
    }
    for (int64_t tap = 0; tap < taps; ++tap, row += depth) {
      int64_t source = line ? findSource(2, x, tap) : -1;
      if (source < 0)
        std::fill_n(row, depth, 0.0F);
      else
        copyFloats(line + source * channels, depth, row);
    }
  }

  /// `count` cells from `first` on, of one line along the last axis.
  void unfoldLine(const float *input, int64_t line, int64_t first,
                  int64_t count, float *rows, int64_t stride) const {
    int64_t y = line % getResultExtent(1);
    int64_t z = line / getResultExtent(1) % getResultExtent(0);
    int64_t image = line / getResultExtent(1) / getResultExtent(0);
    for (int64_t zTap = 0; zTap < axes[0].kernelExtent; ++zTap) {
      for (int64_t yTap = 0; yTap < axes[1].kernelExtent; ++yTap) {
        int64_t plane = findSource(0, z, zTap), row = findSource(1, y, yTap);
        const float *source = nullptr;
        if (plane >= 0 && row >= 0)
          source = input +
                   ((image * getSourceExtent(0) + plane) * getSourceExtent(1) +
                    row) *
                       getSourceExtent(2) * channels;
        for (int64_t i = 0; i < count; ++i)
          unfoldTaps(source, first + i, rows + i * stride);
        rows += axes[2].kernelExtent * depth;
      }
    }
  }

  bool isTransposed;
  /// Of a source cell, and of those the ones in a group.
  int64_t channels, depth;
  /// Padded in front with unit axes.
  std::array<ConvolutionAxis, 3> axes;
  /// The taps along the last axis are consecutive in memory.
  bool hasDenseRows;
};

} // namespace

GemmProblem getUnfoldedProduct(const ConvolutionShape &shape,
                               const ContractionInput &weights) {
  int64_t taps = shape.getTapCount();
  int64_t channels = shape.getSourceChannels() / shape.groups;
  int64_t columns = shape.getResultChannels() / shape.groups;
  // The weights are [O, C / groups, taps].
  int64_t sourceStride = taps;
  int64_t resultStride = shape.inputChannels / shape.groups * taps;
  if (shape.isTransposed)
    std::swap(sourceStride, resultStride);

  GemmProblem problem{.rows = shape.getResultCells(),
                      .depth = taps * channels,
                      .columns = columns,
                      .lhsRowStride = shape.getSourceChannels(),
                      .rhsType = weights.type,
                      .rhsDepth = {sourceStride, channels, 1},
                      .rhsColumns = {resultStride},
                      .packsRhs = weights.isPacked};
  if (shape.groups > 1)
    problem.batch.push_back({.extent = shape.groups,
                             .lhsStride = channels,
                             .rhsStride = problem.depth * columns,
                             .columnStep = columns});
  if (!std::ranges::all_of(shape.axes, &ConvolutionAxis::isPointwise))
    problem.makeRows = Unfolder(shape);
  return problem;
}

} // namespace mps
