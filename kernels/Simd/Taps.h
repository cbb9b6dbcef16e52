// The sums of a depthwise convolution, with channels in the lanes.

#ifndef MPS_KERNELS_SIMD_TAPS_H
#define MPS_KERNELS_SIMD_TAPS_H

#include "kernels/Simd/Routines.h"
#include "kernels/Simd/Vector.h"

#include <utility>

namespace mps::simd {

/// Sums `Width` channels of `Cells` cells in registers.
template <typename Target, bool HasWeights, int Cells, int Width>
MPS_INLINE void sumTapBlock(const TapRun &run, int64_t cell, int64_t channel) {
  using Lanes = Floats<Width>;
  Lanes sums[Cells] = {};
  const float *source = run.source + cell * run.cellStride + channel;
  for (int64_t z = 0; z < run.counts[0]; ++z) {
    for (int64_t y = 0; y < run.counts[1]; ++y) {
      TapOffset at{z * run.steps[0].source + y * run.steps[1].source,
                   z * run.steps[0].weights + y * run.steps[1].weights};
#pragma clang loop unroll(disable)
      for (int64_t x = 0; x < run.counts[2]; ++x) {
        Lanes weight = {};
        if constexpr (HasWeights)
          weight = load<Lanes>(run.weights + at.weights + channel);
#pragma unroll
        for (int i = 0; i < Cells; ++i) {
          auto term = load<Lanes>(source + at.source + i * run.cellStride);
          sums[i] = HasWeights ? multiplyAdd<Target>(term, weight, sums[i])
                               : sums[i] + term;
        }
        at.source += run.steps[2].source;
        at.weights += run.steps[2].weights;
      }
    }
  }
#pragma unroll
  for (int i = 0; i < Cells; ++i)
    store(run.sums + (cell + i) * run.sumsStride + channel, sums[i]);
}

/// As sumTapBlock, for rows of `Taps` taps whose cells are `Stride` taps apart.
/// Each source cell is read once, for all the taps that use it.
template <typename Target, int Cells, int Stride, int Taps>
MPS_INLINE void sumSlidingBlock(const TapRun &run, int64_t cell,
                                int64_t channel) {
  using Lanes = Floats<Target::lanes>;
  Lanes sums[Cells] = {};
  const float *rowSource = run.source + cell * run.cellStride + channel;
  const float *rowWeights = run.weights + channel;
  TapOffset step = run.steps[2];
#pragma clang loop unroll(disable)
  for (int64_t y = 0; y < run.counts[1]; ++y) {
    Lanes weights[Taps];
#pragma unroll
    for (int x = 0; x < Taps; ++x)
      weights[x] = load<Lanes>(rowWeights + x * step.weights);
#pragma unroll
    for (int at = 0; at < (Cells - 1) * Stride + Taps; ++at) {
      auto term = load<Lanes>(rowSource + at * step.source);
#pragma unroll
      for (int i = 0; i < Cells; ++i)
        if (int x = at - i * Stride; x >= 0 && x < Taps)
          sums[i] = multiplyAdd<Target>(term, weights[x], sums[i]);
    }
    rowSource += run.steps[1].source;
    rowWeights += run.steps[1].weights;
  }
#pragma unroll
  for (int i = 0; i < Cells; ++i)
    store(run.sums + (cell + i) * run.sumsStride + channel, sums[i]);
}

/// Sums the cells from `cell` on in ever smaller blocks, but for the last few.
/// Gives the first cell that is left.
template <typename Target, int Cells, int Stride, int Taps>
int64_t sumSlidingCells(TapRun run, int64_t cell) {
  for (; cell + Cells <= run.cells; cell += Cells)
    for (int64_t channel = 0; channel < run.channels; channel += Target::lanes)
      sumSlidingBlock<Target, Cells, Stride, Taps>(run, cell, channel);
  if constexpr (Cells > 4)
    return sumSlidingCells<Target, Cells - 1, Stride, Taps>(run, cell);
  return cell;
}

template <typename Target, int Taps>
int64_t slide(const TapRun &run) {
  if (run.cellStride == run.steps[2].source)
    return sumSlidingCells<Target, 6, 1, Taps>(run, 0);
  return run.cellStride == 2 * run.steps[2].source
             ? sumSlidingCells<Target, 6, 2, Taps>(run, 0)
             : 0;
}

/// Gives each lane the element `Member` of its group.
template <int Group, int Member, typename Lanes, int... Lane>
MPS_INLINE Lanes spreadMember(Lanes x, std::integer_sequence<int, Lane...>) {
  return __builtin_shufflevector(x, x, (Lane / Group * Group + Member)...);
}

/// Sums the cells from `cell` on, in ever smaller blocks, for small groups of
/// channels.
template <typename Target, int Group, int Cells>
void sumGroupCells(TapRun run, int64_t cell) {
  constexpr int lanes = Target::lanes < Group ? Group : Target::lanes;
  using Lanes = Floats<lanes>;
  for (; cell + Cells <= run.cells; cell += Cells) {
    for (int64_t channel = 0; channel < run.channels; channel += lanes) {
      Lanes sums[Cells] = {};
      auto addTap =
          [&]<int... Member>(const float *source, const float *rows,
                             std::integer_sequence<int, Member...>)
              __attribute__((always_inline)) {
                Lanes weights[] = {
                    load<Lanes>(rows + Member * run.channels)...};
#pragma unroll
                for (int i = 0; i < Cells; ++i) {
                  auto terms = load<Lanes>(source + i * run.cellStride);
                  ((sums[i] = multiplyAdd<Target>(
                        spreadMember<Group, Member>(
                            terms, std::make_integer_sequence<int, lanes>()),
                        weights[Member], sums[i])),
                   ...);
                }
              };
      for (int64_t z = 0; z < run.counts[0]; ++z)
        for (int64_t y = 0; y < run.counts[1]; ++y)
#pragma clang loop unroll(disable)
          for (int64_t x = 0; x < run.counts[2]; ++x)
            addTap(run.source + cell * run.cellStride + channel +
                       z * run.steps[0].source + y * run.steps[1].source +
                       x * run.steps[2].source,
                   run.weights + channel + z * run.steps[0].weights +
                       y * run.steps[1].weights + x * run.steps[2].weights,
                   std::make_integer_sequence<int, Group>());
#pragma unroll
      for (int i = 0; i < Cells; ++i)
        store(run.sums + (cell + i) * run.sumsStride + channel, sums[i]);
    }
  }
  if constexpr (Cells > 1)
    sumGroupCells<Target, Group, Cells / 2>(run, cell);
}

/// Sums the channels from `channel` on, in ever narrower blocks.
template <typename Target, bool HasWeights, int Cells, int Width>
MPS_INLINE void sumTapChannels(const TapRun &run, int64_t cell,
                               int64_t channel) {
  for (; channel + Width <= run.channels; channel += Width)
    sumTapBlock<Target, HasWeights, Cells, Width>(run, cell, channel);
  if constexpr (Width > 1)
    if (channel < run.channels)
      sumTapChannels<Target, HasWeights, Cells, Width / 2>(run, cell, channel);
}

template <typename Target, bool HasWeights>
void sumTapCells(TapRun run) {
  constexpr int lanes = Target::lanes;
  constexpr int blockCells = 4;
  constexpr int blockWidth = (Target::accumulators >= 16 ? 4 : 2) * lanes;
  int64_t cell = 0;
  if constexpr (HasWeights && Target::fma == Fma::Native) {
    if (run.counts[0] == 1 && run.channels % lanes == 0)
      cell = run.counts[2] == 3   ? slide<Target, 3>(run)
             : run.counts[2] == 5 ? slide<Target, 5>(run)
                                  : 0;
  }
  for (; cell + blockCells <= run.cells; cell += blockCells)
    sumTapChannels<Target, HasWeights, blockCells, blockWidth>(run, cell, 0);
  for (; cell < run.cells; ++cell)
    sumTapChannels<Target, HasWeights, 1, 8 * lanes>(run, cell, 0);
}

template <typename Target>
void sumTaps(const TapRun &run) {
  constexpr int cells = Target::lanes > 4 ? 8 : 2;
  if (run.groupSize == 2)
    sumGroupCells<Target, 2, cells>(run, 0);
  else if (run.groupSize == 4)
    sumGroupCells<Target, 4, cells>(run, 0);
  else if (run.groupSize == 8)
    sumGroupCells<Target, 8, cells>(run, 0);
  else if (run.weights)
    sumTapCells<Target, true>(run);
  else
    sumTapCells<Target, false>(run);
}

} // namespace mps::simd

#endif // MPS_KERNELS_SIMD_TAPS_H
