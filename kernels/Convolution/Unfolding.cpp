#include "kernels/Convolution/Unfolding.h"

#include <algorithm>
#include <array>

namespace mps {
namespace {

template <typename Element>
class Unfolder {
public:
  Unfolder(const ConvolutionShape &shape, Element padding)
      : padding(padding), isTransposed(shape.isTransposed),
        channels(shape.getSourceChannels()), depth(channels / shape.groups) {
    std::ranges::copy_backward(shape.axes, axes.end());
    hasDenseRows = !isTransposed && shape.groups == 1 && axes[2].dilation == 1;
  }

  void operator()(const void *source, int64_t first, int64_t count,
                  void *target, int64_t stride) const {
    const auto *input = static_cast<const Element *>(source);
    auto *rows = static_cast<Element *>(target);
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

  /// Copies a run of `length` for each of `count` cells. Short runs are the
  /// rule in a first layer, where a call would dominate.
  static void copyRuns(const Element *source, int64_t sourceStride,
                       int64_t length, int64_t count, Element *target,
                       int64_t stride) {
    constexpr size_t chunk = 16, maxInline = 128;
    size_t bytes = length * sizeof(Element);
    for (; count > 0; --count, source += sourceStride, target += stride) {
      const void *from = source;
      void *to = target;
      if (bytes < chunk || bytes > maxInline) {
        std::memcpy(to, from, bytes);
        continue;
      }
#pragma clang loop unroll(full)
      for (size_t next = 0; next < maxInline && next + chunk < bytes;
           next += chunk)
        std::memcpy(advanceBytes(to, next),
                    static_cast<const std::byte *>(from) + next, chunk);
      std::memcpy(advanceBytes(to, bytes - chunk),
                  static_cast<const std::byte *>(from) + bytes - chunk, chunk);
    }
  }

  /// The taps along the last axis, for the result cells from `x` on. Gives how
  /// many it took.
  int64_t unfoldTaps(const Element *line, int64_t x, int64_t count,
                     Element *row, int64_t stride) const {
    const ConvolutionAxis &axis = axes[2];
    int64_t start = x * axis.stride - axis.padBefore,
            room = axis.inputExtent - axis.kernelExtent - start;
    if (line && hasDenseRows && start >= 0 && room >= 0) {
      count = std::min(count, room / axis.stride + 1);
      copyRuns(line + start * channels, axis.stride * channels,
               axis.kernelExtent * depth, count, row, stride);
      return count;
    }
    for (int64_t tap = 0; tap < axis.kernelExtent; ++tap, row += depth) {
      int64_t source = line ? findSource(2, x, tap) : -1;
      if (source < 0)
        std::fill_n(row, depth, padding);
      else
        copyRuns(line + source * channels, 0, depth, 1, row, 0);
    }
    return 1;
  }

  /// `count` cells from `first` on, of one line along the last axis.
  void unfoldLine(const Element *input, int64_t line, int64_t first,
                  int64_t count, Element *rows, int64_t stride) const {
    int64_t y = line % getResultExtent(1);
    int64_t z = line / getResultExtent(1) % getResultExtent(0);
    int64_t image = line / getResultExtent(1) / getResultExtent(0);
    for (int64_t zTap = 0; zTap < axes[0].kernelExtent; ++zTap) {
      for (int64_t yTap = 0; yTap < axes[1].kernelExtent; ++yTap) {
        int64_t plane = findSource(0, z, zTap), row = findSource(1, y, yTap);
        const Element *source = nullptr;
        if (plane >= 0 && row >= 0)
          source = input +
                   ((image * getSourceExtent(0) + plane) * getSourceExtent(1) +
                    row) *
                       getSourceExtent(2) * channels;
        for (int64_t i = 0; i < count;)
          i += unfoldTaps(source, first + i, count - i, rows + i * stride,
                          stride);
        rows += axes[2].kernelExtent * depth;
      }
    }
  }

  Element padding;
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
                               const ContractionInput &weights,
                               const WeightCoding &coding) {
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
                      .rhsType = coding ? ElementType::F32 : weights.type,
                      .rhsDepth = {sourceStride, channels, 1},
                      .rhsColumns = {resultStride},
                      .packsRhs = weights.isPacked,
                      .coding = coding};
  if (shape.groups > 1)
    problem.batch.push_back({.extent = shape.groups,
                             .lhsStride = channels,
                             .rhsStride = problem.depth * columns,
                             .columnStep = columns});
  if (std::ranges::all_of(shape.axes, &ConvolutionAxis::isPointwise))
    return problem;
  if (coding.kind == WeightCoding::Kind::Integer)
    problem.makeRows = Unfolder(shape, static_cast<uint8_t>(coding.zero));
  else
    problem.makeRows = Unfolder(shape, 0.0F);
  return problem;
}

} // namespace mps
