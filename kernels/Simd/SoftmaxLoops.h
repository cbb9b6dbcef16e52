// Softmax in three passes: the maximum, the exponentials and their sum, and the
// scaling. NaN and infinities take no special route.

#ifndef MPS_KERNELS_SIMD_SOFTMAXLOOPS_H
#define MPS_KERNELS_SIMD_SOFTMAXLOOPS_H

#include "kernels/Simd/Routines.h"
#include "kernels/Simd/Vector.h"

namespace mps::simd {

using FixedFloats = Floats<fixedLanes>;
using FixedDoubles = Vector<double, fixedLanes>;

/// exp(x) for x <= 0 or NaN, to 1 ulp, subnormal results included.
template <typename Target, int Count>
MPS_INLINE Floats<Count> exponential(Floats<Count> x) {
  using Words = Vector<uint32_t, Count>;
  // A product that underflows is slow on some CPUs, and masks make many.
  auto vanishes = x < -104;
  x = vanishes ? Floats<Count>(0) : x;
  // Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits.
  constexpr float roundingBias = 12582912;
  Floats<Count> biased =
      multiplyAdd<Target>(1.44269502F, x, Floats<Count>(roundingBias));
  Floats<Count> n = biased - roundingBias;
  Floats<Count> r = multiplyAdd<Target>(-0.693145752F, n, x);
  r = multiplyAdd<Target>(-1.42860677e-6F, n, r);
  constexpr float coefficients[] = {
      0.00836868677F, 0.0416682772F, 0.166665211F, 0.49999994F, 1, 1};
  Floats<Count> fraction = 0.00138198235F;
#pragma unroll
  for (float coefficient : coefficients)
    fraction = multiplyAdd<Target>(fraction, r, Floats<Count>(coefficient));
  // 2^(n + 64) is normal, so only the last product rounds.
  Words power = (__builtin_bit_cast(Words, biased) + (127 + 64)) << 23;
  Floats<Count> result =
      fraction * __builtin_bit_cast(Floats<Count>, power) * 0x1p-64F;
  return vanishes ? Floats<Count>(0) : result;
}

/// Lanes past `count` are -inf, which a softmax ignores.
MPS_INLINE FixedFloats loadFirst(const void *memory, int64_t count) {
  if (count >= fixedLanes)
    return load<FixedFloats>(memory);
  FixedFloats value = -__builtin_inff();
  __builtin_memcpy(&value, memory, count * sizeof(float));
  return value;
}

MPS_INLINE void storeFirst(void *memory, int64_t count, FixedFloats value) {
  if (count >= fixedLanes)
    store(memory, value);
  else
    __builtin_memcpy(memory, &value, count * sizeof(float));
}

/// Gives every lane the combination of all, in a fixed order.
template <typename Lanes, typename Combine>
MPS_INLINE Lanes foldLanes(Lanes x, Combine combine) {
  auto half = combine(x.lo, x.hi);
  auto quarter = combine(half.lo, half.hi);
  auto pair = combine(quarter.lo, quarter.hi);
  return Lanes(combine(pair.lo, pair.hi));
}

/// The lanes are either parts of one row, or neighbouring columns.
template <typename Target, bool IsRow>
MPS_INLINE void normalizeLanes(const float *input, float *result, int64_t end,
                               int64_t step, int64_t columns,
                               int64_t nextDistance = 0) {
  auto larger = [](auto a, auto b) { return a > b ? a : b; };
  auto getCount = [&](int64_t i) { return IsRow ? end - i : columns; };
  // Whole pairs of a row's vectors go first, which keeps the units busy.
  using Pair = Floats<2 * fixedLanes>;
  int64_t pairsEnd = IsRow ? end - end % (2 * fixedLanes) : 0;
  Pair largerOfPairs = -__builtin_inff();
  for (int64_t i = 0; i < pairsEnd; i += 2 * step)
    largerOfPairs = larger(load<Pair>(input + i), largerOfPairs);
  FixedFloats largest = larger(largerOfPairs.lo, largerOfPairs.hi);
  for (int64_t i = pairsEnd; i < end; i += step)
    largest = larger(loadFirst(input + i, getCount(i)), largest);
  if constexpr (IsRow)
    largest = foldLanes(largest, larger);

  // The error of an f32 sum grows with its length.
  constexpr int64_t maxF32Terms = 64;
  FixedDoubles total = {};
  for (int64_t i = 0; i < end;) {
    FixedFloats partial = {};
    int64_t n = 0;
    for (; n < maxF32Terms && i < pairsEnd; n += 2, i += 2 * step) {
      Pair terms = exponential<Target>(load<Pair>(input + i) - largest[0]);
      store(result + i, terms);
      __builtin_prefetch(input + i + nextDistance, /*rw=*/0, /*locality=*/2);
      __builtin_prefetch(input + i + nextDistance + step, /*rw=*/0,
                         /*locality=*/2);
      partial += terms.lo;
      partial += terms.hi;
    }
    for (; n < maxF32Terms && i < end; ++n, i += step) {
      FixedFloats term =
          exponential<Target>(loadFirst(input + i, getCount(i)) - largest);
      storeFirst(result + i, getCount(i), term);
      partial += term;
    }
    total += convert<double>(partial);
  }
  if constexpr (IsRow)
    total = foldLanes(total, [](auto a, auto b) { return a + b; });

  FixedFloats scale = 1 / convert<float>(total);
  for (int64_t i = 0; i < pairsEnd; i += 2 * step)
    store(result + i, load<Pair>(result + i) * scale[0]);
  for (int64_t i = pairsEnd; i < end; i += step)
    storeFirst(result + i, getCount(i),
               loadFirst(result + i, getCount(i)) * scale);
}

template <typename Target>
void softmax(const SoftmaxRun &run) {
  if (run.stride == 1) {
    normalizeLanes<Target, true>(run.input, run.result, run.length, fixedLanes,
                                 0, run.nextDistance);
    return;
  }
  for (int64_t i = 0; i < run.count; i += fixedLanes)
    normalizeLanes<Target, false>(run.input + i, run.result + i,
                                  run.length * run.stride, run.stride,
                                  run.count - i);
}

} // namespace mps::simd

#endif // MPS_KERNELS_SIMD_SOFTMAXLOOPS_H
