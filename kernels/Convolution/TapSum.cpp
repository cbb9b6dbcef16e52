#include "kernels/Convolution/TapSum.h"

#include "kernels/Base/Threads.h"

#include <algorithm>
#include <array>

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

  /// Result cells this far apart have the same taps, but for the borders.
  int64_t getPeriod() const { return isTransposed ? axis.stride : 1; }
  /// How far in the source those taps move from one period to the next.
  int64_t getAdvance() const { return isTransposed ? 1 : axis.stride; }

  /// For how many periods, from `position` on, the taps are those of `reach`.
  int64_t countAlike(int64_t position, Reach reach) const {
    if (isTransposed) {
      if (reach.count != divideUp(axis.kernelExtent - reach.tap, tapStep))
        return 1;
      return std::max<int64_t>(
          sourceExtent - (position + axis.padBefore) / axis.stride, 1);
    }
    if (reach.count != axis.kernelExtent)
      return 1;
    int64_t last = reach.cell + (axis.kernelExtent - 1) * axis.dilation;
    return (sourceExtent - 1 - last) / axis.stride + 1;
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

/// Walks over the result in pieces of a row, small enough for L1.
class TapSum : public WeightedKernel {
public:
  /// Without weights, the source is [cell, tap, channel] of products.
  TapSum(const ConvolutionShape &shape, bool hasWeights,
         const simd::Routines &routines);

  std::string describe() const override { return routines.name; }
  bool takesEpilogue() const override { return true; }
  Footprint getFootprint() const override {
    return {.runScratchBytes = threadCount * getPieceBytes(),
            .rowScratchBytes = getPieceBytes()};
  }

  /// The weights are [tap, member of the group, channel].
  void run(const float *source, const void *weights, const Output &output,
           void *scratch) const override;
  void runRows(const float *source, const void *weights, const Output &output,
               RowRange cells, void *scratch) const override;

protected:
  const simd::Routines &routines;
  int64_t channels, groupSize;

private:
  size_t getPieceBytes() const {
    return alignScratch(floatBytes(pieceCells * channels));
  }
  void placeTaps(size_t axis, Reach reach, simd::TapRun &run) const;
  void sumPiece(simd::TapRun run, int64_t row, int64_t begin,
                int64_t end) const;

  int64_t batch, pieceCells, imageStride;
  /// Padded in front with unit axes.
  std::array<AxisWalk, 3> walks;
  std::array<int64_t, 3> cellStrides{};
  std::array<simd::TapOffset, 3> tapStrides;
  int threadCount = getThreadCount();
};

} // namespace

TapSum::TapSum(const ConvolutionShape &shape, bool hasWeights,
               const simd::Routines &routines)
    : routines(routines), channels(shape.getResultChannels()),
      groupSize(hasWeights ? channels / shape.groups : 1), batch(shape.batch) {
  constexpr int64_t floatsPerPiece = 2048, minPieceCells = 4;
  pieceCells =
      divideUp(floatsPerPiece, channels * minPieceCells) * minPieceCells;
  for (size_t i = 0; i < shape.axes.size(); ++i)
    walks[walks.size() - shape.axes.size() + i] = {shape.axes[i],
                                                   shape.isTransposed};
  int64_t cellStride = hasWeights ? channels : channels * shape.getTapCount();
  int64_t tapStride = channels * groupSize;
  for (size_t i = walks.size(); i-- > 0;) {
    cellStrides[i] = cellStride;
    tapStrides[i] = hasWeights ? simd::TapOffset{0, tapStride}
                               : simd::TapOffset{tapStride, 0};
    cellStride *= walks[i].sourceExtent;
    tapStride *= walks[i].axis.kernelExtent;
  }
  imageStride = cellStride;
}

void TapSum::placeTaps(size_t axis, Reach reach, simd::TapRun &run) const {
  const AxisWalk &walk = walks[axis];
  run.counts[axis] = reach.count;
  if (reach.count <= 0)
    return;
  run.source +=
      reach.cell * cellStrides[axis] + reach.tap * tapStrides[axis].source;
  run.weights += reach.tap * tapStrides[axis].weights;
  run.steps[axis] = {walk.cellStep * cellStrides[axis] +
                         walk.tapStep * tapStrides[axis].source,
                     walk.tapStep * tapStrides[axis].weights};
}

/// Computes the cells from `begin` to `end` of one row along the last axis.
void TapSum::sumPiece(simd::TapRun rowRun, int64_t row, int64_t begin,
                      int64_t end) const {
  int64_t depth = walks[0].resultExtent, height = walks[1].resultExtent;
  rowRun.source += row / height / depth * imageStride;
  placeTaps(0, walks[0].getReach(row / height % depth), rowRun);
  placeTaps(1, walks[1].getReach(row % height), rowRun);

  const AxisWalk &walk = walks[2];
  int64_t period = walk.getPeriod();
  rowRun.cellStride = walk.getAdvance() * cellStrides[2];
  rowRun.sumsStride = period * channels;
  for (int64_t first = begin; first < std::min(begin + period, end); ++first) {
    for (int64_t position = first; position < end;) {
      simd::TapRun run = rowRun;
      Reach reach = walk.getReach(position);
      placeTaps(2, reach, run);
      run.cells = std::min(walk.countAlike(position, reach),
                           divideUp(end - position, period));
      run.sums += (position - begin) * channels;
      routines.sumTaps(run);
      position += run.cells * period;
    }
  }
}

void TapSum::runRows(const float *source, const void *weights,
                     const Output &output, RowRange cells,
                     void *scratch) const {
  int64_t width = walks[2].resultExtent;
  for (int64_t cell = cells.begin, count = 0; cell < cells.end; cell += count) {
    int64_t first = cell % width;
    count = std::min({pieceCells, width - first, cells.end - cell});
    float *sums = output.matrix ? output.matrix + cell * channels
                                : static_cast<float *>(scratch);
    sumPiece({.source = source,
              .weights = static_cast<const float *>(weights),
              .channels = channels,
              .sums = sums,
              .groupSize = groupSize},
             cell / width, first, first + count);
    if (!output.matrix)
      output.deliver(sums, channels, cell, count, 0, channels);
  }
}

void TapSum::run(const float *source, const void *weights, const Output &output,
                 void *scratch) const {
  int64_t cells = batch * walks[0].resultExtent * walks[1].resultExtent *
                  walks[2].resultExtent;
  shareOut(cells, threadCount, [&](int64_t begin, int64_t end, int thread) {
    runRows(source, weights, output, {begin, end},
            advanceBytes(scratch, thread * getPieceBytes()));
  });
}

namespace {

class Depthwise final : public TapSum {
public:
  Depthwise(const ConvolutionShape &shape, const simd::Routines &routines)
      : TapSum(shape, /*hasWeights=*/true, routines),
        taps(shape.getTapCount()) {}

  std::string describe() const override {
    return TapSum::describe() +
           (groupSize == 1 ? " depthwise" : " small groups");
  }
  std::string getPackedForm() const override {
    return "depthwise " + std::to_string(channels) + " " +
           std::to_string(taps) + " " + std::to_string(groupSize);
  }
  Footprint getFootprint() const override {
    Footprint footprint = TapSum::getFootprint();
    footprint.packedWeightBytes = floatBytes(channels * taps * groupSize);
    return footprint;
  }

  void packWeights(const void *weights, void *packed, void *) const override {
    for (int64_t member = 0; member < groupSize; ++member)
      routines.copyMatrix({static_cast<const float *>(weights) + member * taps,
                           1, taps * groupSize, taps, channels,
                           static_cast<float *>(packed) + member * channels,
                           channels * groupSize, sizeof(float)});
  }

private:
  int64_t taps;
};

} // namespace

std::unique_ptr<WeightedKernel>
createDepthwise(const ConvolutionShape &shape, const simd::Routines &routines) {
  return std::make_unique<Depthwise>(shape, routines);
}

std::unique_ptr<WeightedKernel> createTapAdder(const ConvolutionShape &shape,
                                               const simd::Routines &routines) {
  return std::make_unique<TapSum>(shape, /*hasWeights=*/false, routines);
}

} // namespace mps
