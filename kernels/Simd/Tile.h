// The register tiles of a matrix product.

#ifndef MPS_KERNELS_SIMD_TILE_H
#define MPS_KERNELS_SIMD_TILE_H

#include "kernels/Simd/Routines.h"
#include "kernels/Simd/Vector.h"

namespace mps::simd {

/// More rows than this would want more addresses than x86 has registers.
inline constexpr int tileRowLimit = 8;

template <typename Target>
constexpr int64_t getMaxTileRows(int64_t vectors) {
  int64_t rows = Target::accumulators / vectors;
  return rows < tileRowLimit ? rows : tileRowLimit;
}

template <typename Target, typename Format, int Rows, int Vectors>
void multiplyTile(const TileProduct &tile) {
  constexpr int lanes = Target::lanes;
  using Lanes = Floats<lanes>;
  Lanes sums[Rows][Vectors] = {};
  const auto *panel = static_cast<const Format::Bits *>(tile.panel);
  const std::byte *prefetch = tile.prefetch;
  const float *lhs = tile.lhs;
  int64_t lhsStride = tile.lhsStride, prefetchStep = tile.prefetchStep;

#pragma clang loop unroll_count(Target::depthUnroll)
  for (int64_t k = 0; k < tile.depth; ++k) {
    Lanes weights[Vectors];
#pragma unroll
    for (int v = 0; v < Vectors; ++v)
      weights[v] = loadWidened<Target, lanes>(Format(), panel + v * lanes);
    panel += Vectors * lanes;
    __builtin_prefetch(prefetch, /*rw=*/0, /*locality=*/2);
    prefetch += prefetchStep;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      auto factor = load<float>(lhs + row * lhsStride + k);
#pragma unroll
      for (int v = 0; v < Vectors; ++v)
        sums[row][v] = multiplyAdd<Target>(factor, weights[v], sums[row][v]);
    }
  }

  float *target = tile.sums;
  int64_t stride = tile.sumsStride;
  if (tile.accumulates) {
#pragma unroll
    for (int i = 0; i < Rows * Vectors; ++i)
      sums[i / Vectors][i % Vectors] +=
          load<Lanes>(target + i / Vectors * stride + i % Vectors * lanes);
  }
#pragma unroll
  for (int i = 0; i < Rows * Vectors; ++i)
    store(target + i / Vectors * stride + i % Vectors * lanes,
          sums[i / Vectors][i % Vectors]);
}

template <typename Target, typename Format, int Rows = 1, int Vectors = 1>
TileFunction findTile(int64_t rows, int64_t vectors) {
  if constexpr (Vectors < Target::panelVectors)
    if (vectors > Vectors)
      return findTile<Target, Format, 1, Vectors + 1>(rows, vectors);
  if constexpr (Rows < getMaxTileRows<Target>(Vectors))
    if (rows > Rows)
      return findTile<Target, Format, Rows + 1, Vectors>(rows, vectors);
  return multiplyTile<Target, Format, Rows, Vectors>;
}

template <typename Target>
TileFunction getTileFunction(ElementType type, int64_t rows, int64_t vectors) {
  if (type == ElementType::F16)
    return findTile<Target, F16>(rows, vectors);
  if (type == ElementType::BF16)
    return findTile<Target, BF16>(rows, vectors);
  return findTile<Target, F32>(rows, vectors);
}

template <typename Target, typename Format>
MPS_INLINE void multiplyRowOf(const RowProduct &row) {
  constexpr int lanes = Target::lanes, across = Target::panelVectors;
  static_assert(rowVectors % across == 0);
  using Lanes = Floats<lanes>;
  Lanes sums[rowVectors] = {};
  for (int64_t k = 0; k < row.depth; ++k) {
    auto factor = load<float>(row.lhs + k);
#pragma unroll
    for (int v = 0; v < rowVectors; ++v) {
      const std::byte *weights =
          row.panels + v / across * row.panelBytes +
          (k * across + v % across) * lanes * sizeof(typename Format::Bits);
      sums[v] = multiplyAdd<Target>(
          factor, loadWidened<Target, lanes>(Format(), weights), sums[v]);
    }
  }
#pragma unroll
  for (int v = 0; v < rowVectors; ++v) {
    float *target = row.sums + v * lanes;
    store(target, row.accumulates ? sums[v] + load<Lanes>(target) : sums[v]);
  }
}

template <typename Target>
void multiplyRow(ElementType type, const RowProduct &row) {
  if (type == ElementType::F16)
    multiplyRowOf<Target, F16>(row);
  else if (type == ElementType::BF16)
    multiplyRowOf<Target, BF16>(row);
  else
    multiplyRowOf<Target, F32>(row);
}

template <typename Target, typename Format, int Steps>
void sweepSteps(const RowSweep &sweep, int64_t k) {
  constexpr int lanes = Target::lanes;
  for (; k + Steps <= sweep.depth; k += Steps) {
    const auto *rows =
        static_cast<const Format::Bits *>(sweep.rhs) + k * sweep.rhsStride;
    Floats<lanes> factors[Steps];
#pragma unroll
    for (int i = 0; i < Steps; ++i)
      factors[i] = load<float>(sweep.lhs + k + i);
    for (int64_t column = 0, stride = sweep.rhsStride; column < sweep.columns;
         column += lanes) {
      auto sums = load<Floats<lanes>>(sweep.sums + column);
#pragma unroll
      for (int i = 0; i < Steps; ++i)
        sums = multiplyAdd<Target>(
            factors[i],
            loadWidened<Target, lanes>(Format(), rows + i * stride + column),
            sums);
      store(sweep.sums + column, sums);
    }
  }
  if constexpr (Steps > 1)
    sweepSteps<Target, Format, 1>(sweep, k);
}

template <typename Target>
void sweepRows(ElementType type, const RowSweep &sweep) {
  constexpr int steps = 4;
  __builtin_memset(sweep.sums, 0, sweep.columns * sizeof(float));
  if (type == ElementType::F16)
    sweepSteps<Target, F16, steps>(sweep, 0);
  else if (type == ElementType::BF16)
    sweepSteps<Target, BF16, steps>(sweep, 0);
  else
    sweepSteps<Target, F32, steps>(sweep, 0);
}

} // namespace mps::simd

#endif // MPS_KERNELS_SIMD_TILE_H
