// The data transforms of Winograd's F(2, 3) and F(4, 3), with channels in the
// lanes. Positions are in the order of their points: 0, each finite point and
// its negative, and infinity.

#ifndef MPS_KERNELS_SIMD_WINOGRADTRANSFORMS_H
#define MPS_KERNELS_SIMD_WINOGRADTRANSFORMS_H

#include "kernels/Simd/Routines.h"
#include "kernels/Simd/Vector.h"

namespace mps::simd {

template <typename Target, int Side, typename Lanes>
MPS_INLINE void transformInputLine(const Lanes *d, Lanes *t) {
  if constexpr (Side == 2) {
    t[0] = d[2] - d[0];
    t[1] = d[2] + d[1];
    t[2] = d[2] - d[1];
    t[3] = d[3] - d[1];
  } else {
    constexpr float a = winogradNear, b = winogradFar;
    constexpr float a2 = a * a, b2 = b * b;
    t[0] = multiplyAdd<Target>(a2 * b2, d[0],
                               multiplyAdd<Target>(-a2 - b2, d[2], d[4]));
    t[5] = multiplyAdd<Target>(a2 * b2, d[1],
                               multiplyAdd<Target>(-a2 - b2, d[3], d[5]));
    Lanes even = multiplyAdd<Target>(-b2, d[2], d[4]);
    Lanes odd = multiplyAdd<Target>(-b2, d[1], d[3]);
    t[1] = multiplyAdd<Target>(a, odd, even);
    t[2] = multiplyAdd<Target>(-a, odd, even);
    even = multiplyAdd<Target>(-a2, d[2], d[4]);
    odd = multiplyAdd<Target>(-a2, d[1], d[3]);
    t[3] = multiplyAdd<Target>(b, odd, even);
    t[4] = multiplyAdd<Target>(-b, odd, even);
  }
}

template <typename Target, int Side, typename Lanes>
MPS_INLINE void transformOutputLine(const Lanes *m, Lanes *y) {
  Lanes nearEven = m[1] + m[2], nearOdd = m[1] - m[2];
  if constexpr (Side == 2) {
    y[0] = m[0] + nearEven;
    y[1] = nearOdd + m[3];
  } else {
    constexpr float a = winogradNear, b = winogradFar;
    Lanes farEven = m[3] + m[4], farOdd = m[3] - m[4];
    y[0] = m[0] + nearEven + farEven;
    y[1] = multiplyAdd<Target>(a, nearOdd, b * farOdd);
    y[2] = multiplyAdd<Target>(a * a, nearEven, b * b * farEven);
    y[3] = multiplyAdd<Target>(a * a * a, nearOdd,
                               multiplyAdd<Target>(b * b * b, farOdd, m[5]));
  }
}

template <typename Target, int Side>
void transformInputTile(WinogradInput tile) {
  constexpr int size = Side + 2;
  using Lanes = Floats<Target::lanes>;
  for (int64_t c = 0; c < tile.channels; c += Target::lanes) {
    Lanes half[size][size], line[size], done[size];
#pragma unroll
    for (int y = 0; y < size; ++y) {
#pragma unroll
      for (int x = 0; x < size; ++x)
        line[x] = load<Lanes>(tile.cells[y * size + x] + c);
      transformInputLine<Target, Side>(line, half[y]);
    }
    float *target = tile.transformed + c;
#pragma unroll
    for (int x = 0; x < size; ++x) {
#pragma unroll
      for (int y = 0; y < size; ++y)
        line[y] = half[y][x];
      transformInputLine<Target, Side>(line, done);
#pragma unroll
      for (int y = 0; y < size; ++y)
        store(target + (y * size + x) * tile.positionStride, done[y]);
    }
  }
}

template <typename Target, int Side>
bool transformOutputTile(WinogradOutput tile) {
  constexpr int size = Side + 2;
  using Lanes = Floats<Target::lanes>;
  // Stays 0 until a sum is infinite or NaN.
  Lanes poison = {};
  for (int64_t c = 0; c < tile.channels; c += Target::lanes) {
    Lanes half[size][Side], line[size], done[Side];
#pragma unroll
    for (int y = 0; y < size; ++y) {
#pragma unroll
      for (int x = 0; x < size; ++x)
        line[x] = load<Lanes>(tile.products +
                              (y * size + x) * tile.positionStride + c);
      transformOutputLine<Target, Side>(line, half[y]);
    }
#pragma unroll
    for (int x = 0; x < Side; ++x) {
#pragma unroll
      for (int y = 0; y < size; ++y)
        line[y] = half[y][x];
      transformOutputLine<Target, Side>(line, done);
      Lanes total = {};
#pragma unroll
      for (int y = 0; y < Side; ++y) {
        store(tile.sums + (y * Side + x) * tile.channels + c, done[y]);
        total += done[y];
      }
      poison = multiplyAdd<Target>(0.0F, total, poison);
    }
  }
  return __builtin_reduce_and(poison == 0) != 0;
}

template <typename Target>
void transformInput(int64_t side, const WinogradInput &tile) {
  if (side == 2)
    transformInputTile<Target, 2>(tile);
  else
    transformInputTile<Target, 4>(tile);
}

template <typename Target>
bool transformOutput(int64_t side, const WinogradOutput &tile) {
  return side == 2 ? transformOutputTile<Target, 2>(tile)
                   : transformOutputTile<Target, 4>(tile);
}

} // namespace mps::simd

#endif // MPS_KERNELS_SIMD_WINOGRADTRANSFORMS_H
