// Widens the codes of weights to f32 in registers.

#ifndef MPS_KERNELS_SIMD_CODES_H
#define MPS_KERNELS_SIMD_CODES_H

#include "kernels/Simd/CodeRoutines.h"
#include "kernels/Simd/Vector.h"

#include <type_traits>
#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace mps::simd {

/// To the nearest f16 or bf16, with ties to even.
template <typename Target, typename Format>
MPS_INLINE StripFloats roundAs(StripFloats x) {
  if constexpr (std::is_same_v<Format, F32>) {
    return x;
  } else if constexpr (std::is_same_v<Format, F16> && Target::convertsHalves) {
    return convert<float>(convert<_Float16>(x));
  } else {
    constexpr int dropped = std::is_same_v<Format, F16> ? 13 : 16;
    StripFloats size = __builtin_elementwise_abs(x);
    auto bits = __builtin_bit_cast(StripWords, size);
    bits = (bits + ((1 << (dropped - 1)) - 1) + (bits >> dropped & 1)) >>
           dropped << dropped;
    auto near = __builtin_bit_cast(StripFloats, bits);
    if constexpr (std::is_same_v<Format, F16>) {
      // The spacing of f32 at 0.5 is that of f16's subnormals.
      near = size < 0x1p-14F ? (size + 0.5F) - 0.5F : near;
      near = near > 65504.0F ? StripFloats(__builtin_inff()) : near;
    }
    return x == x ? __builtin_elementwise_copysign(near, x)
                  : x; // NOLINT(misc-redundant-expression)
  }
}

/// The bits above each code are those of other steps.
MPS_INLINE StripWords getStep(StripWords words, int step) {
  return words >> (step % 4 * 8 + step / 4 * 4);
}

template <typename Target, int Bits, typename Format>
struct ScaledCodes {
  static constexpr int bits = Bits;
  static constexpr bool unrolls =
      Target::lanes > 4 && !std::is_same_v<Format, BF16>;

  MPS_INLINE void startBlock(const Strips &strips, const std::byte *parameters,
                             int64_t block) {
    parameters += block * (strips.hasZeros ? 2 : 1) * stripRowBytes;
    scales = load<StripFloats>(parameters);
    zeros = strips.hasZeros ? load<StripFloats>(parameters + stripRowBytes)
                            : StripFloats(strips.zero);
  }
  MPS_INLINE StripFloats widen(StripWords words, int step) const {
    auto whole =
        __builtin_bit_cast(StripInts, getStep(words, step) & ((1 << Bits) - 1));
    return roundAs<Target, Format>((convert<float>(whole) - zeros) * scales);
  }

  StripFloats scales, zeros;
};

/// The entries at `indices`, which are taken modulo `Span` where that is a
/// power of two.
template <typename Target, int Span>
MPS_INLINE StripFloats lookUp(const float *entries, StripWords indices) {
#ifdef __AVX512F__
  auto places = __builtin_bit_cast(__m512i, indices);
  if constexpr (Span == 16)
    return _mm512_permutexvar_ps(places, _mm512_loadu_ps(entries));
  if constexpr (Span == 32)
    return _mm512_permutex2var_ps(_mm512_loadu_ps(entries), places,
                                  _mm512_loadu_ps(entries + 16));
  if constexpr (Span > 32)
    return (indices & (Span / 2)) != 0
               ? lookUp<Target, Span / 2>(entries + Span / 2, indices)
               : lookUp<Target, Span / 2>(entries, indices);
  return _mm512_i32gather_ps(places, entries, 4);
#elif defined(__AVX2__)
  auto lookUpHalf = [&](Vector<uint32_t, 8> half) -> Floats<8> {
    return _mm256_i32gather_ps(entries, __builtin_bit_cast(__m256i, half), 4);
  };
  StripFloats result;
  result.lo = lookUpHalf(indices.lo);
  result.hi = lookUpHalf(indices.hi);
  return result;
#else
  StripFloats result;
  for (int lane = 0; lane < stripColumns; ++lane)
    result[lane] = entries[Span == 16 ? indices[lane] % 16 : indices[lane]];
  return result;
#endif
}

/// A span of 0 is any.
template <typename Target, int Bits, int Span>
struct PaletteCodes {
  static constexpr int bits = Bits;
  static constexpr bool unrolls =
      Target::lanes > 4 && (Span == 16 || Span == 64);

  MPS_INLINE void startBlock(const Strips &strips, const std::byte *parameters,
                             int64_t) {
    starts = load<StripWords>(parameters);
    entries = strips.palettes + starts[0];
    starts -= starts[0];
  }
  MPS_INLINE StripFloats widen(StripWords words, int step) const {
    StripWords codes = getStep(words, step);
    StripWords indices =
        Span == 16 ? codes : (codes & ((1 << Bits) - 1)) + starts;
    StripFloats weights = lookUp<Target, Span>(entries, indices);
    // A palette of 6 bits has a 65th entry, the 0 that codes beyond it read.
    return Span == 64 ? (indices < 64 ? weights : 0) : weights;
  }

  const float *entries;
  StripWords starts;
};

#if defined(__AVX2__) && !defined(__AVX512F__)
/// Up to 16 entries, whose bytes from `FirstByte` on are looked up apart; the
/// others are 0. A shuffle finds 32 bytes at once, but only 8 floats among 8.
/// The steps of a word share most of this work once they are unrolled.
template <typename Target, int FirstByte>
struct BytePaletteCodes {
  static constexpr int bits = 4;
  static constexpr bool unrolls = true;

  MPS_INLINE void startBlock(const Strips &strips, const std::byte *parameters,
                             int64_t) {
    auto entries =
        load<StripWords>(strips.palettes + load<uint32_t>(parameters));
#pragma unroll
    for (int i = FirstByte; i < 4; ++i)
      tables[i] =
          _mm256_broadcastsi128_si256(convert<uint8_t>(entries >> 8 * i));
  }
  MPS_INLINE StripFloats widen(StripWords words, int step) const {
    StripFloats weights;
    weights.lo = widenHalf(words.lo, step);
    weights.hi = widenHalf(words.hi, step);
    return weights;
  }

private:
  MPS_INLINE Floats<8> widenHalf(__m256i words, int step) const {
    // Unpacking keeps neighbours together, so those must be of one step.
    words = _mm256_shuffle_epi8(
        words, _mm256_broadcastsi128_si256(_mm_setr_epi8(
                   0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15)));
    __m256i codes = (step < 4 ? words : _mm256_srli_epi16(words, 4)) &
                    _mm256_set1_epi8(0x0F);
    __m256i bytes[4] = {};
#pragma unroll
    for (int i = FirstByte; i < 4; ++i)
      bytes[i] = _mm256_shuffle_epi8(tables[i], codes);
    auto join = [&](int i) {
      return step % 4 < 2 ? _mm256_unpacklo_epi8(bytes[i], bytes[i + 1])
                          : _mm256_unpackhi_epi8(bytes[i], bytes[i + 1]);
    };
    return __builtin_bit_cast(
        Floats<8>, step % 2 == 0 ? _mm256_unpacklo_epi16(join(0), join(2))
                                 : _mm256_unpackhi_epi16(join(0), join(2)));
  }

  __m256i tables[4];
};
#endif

/// Calls `visit(step, strip, weights)` for `Count` strips from `first` on, in
/// order of depth.
template <typename Codes, int Count, typename Visit>
MPS_INLINE void forEachStep(const CodeRun &run, int64_t first, Visit visit) {
  constexpr int steps = 32 / Codes::bits;
  const Strips &strips = run.strips;
  const std::byte *start = strips.first + first * strips.bytesEach;
  int64_t end = run.firstStep + run.depth;
  for (int64_t k = run.firstStep; k < end;) {
    int64_t block = k / strips.blockDepth,
            blockEnd = (block + 1) * strips.blockDepth;
    Codes codes[Count];
#pragma unroll
    for (int i = 0; i < Count; ++i)
      codes[i].startBlock(
          strips, start + i * strips.bytesEach + strips.parametersOffset,
          block);
    for (blockEnd = blockEnd < end ? blockEnd : end; k < blockEnd; k += steps) {
      StripWords words[Count];
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        const std::byte *row =
            start + i * strips.bytesEach + k / steps * stripRowBytes;
        words[i] = load<StripWords>(row);
        __builtin_prefetch(row + strips.count * strips.bytesEach, /*rw=*/0,
                           /*locality=*/2);
      }
#pragma clang loop unroll_count(Codes::unrolls ? steps : 1)
      for (int step = 0; step < steps; ++step)
#pragma unroll
        for (int i = 0; i < Count; ++i)
          visit(k - run.firstStep + step, i, codes[i].widen(words[i], step));
    }
  }
}

template <typename Target, typename Codes, int Count>
MPS_INLINE void multiplyCodes(const CodeRun &run, int64_t first) {
  StripFloats sums[Count] = {};
  forEachStep<Codes, Count>(run, first,
                            [&](int64_t step, int strip, StripFloats weights)
                                __attribute__((always_inline)) {
                                  sums[strip] = multiplyAdd<Target>(
                                      load<float>(run.lhs + step), weights,
                                      sums[strip]);
                                });
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    float *target = run.target + (first + i) * stripColumns;
    store(target,
          run.accumulates ? sums[i] + load<StripFloats>(target) : sums[i]);
  }
}

template <typename Target, typename Codes>
void runCodes(const CodeRun &given) {
  CodeRun run = given;
  // Enough strips side by side to hide the wait for each multiply-add.
  constexpr int together = Target::lanes / 4;
  int64_t strip = 0;
  if constexpr (together > 1)
    for (; run.lhs && strip + together <= run.strips.count; strip += together)
      multiplyCodes<Target, Codes, together>(run, strip);
  for (; strip < run.strips.count; ++strip) {
    if (run.lhs)
      multiplyCodes<Target, Codes, 1>(run, strip);
    else
      forEachStep<Codes, 1>(run, strip,
                            [&](int64_t step, int, StripFloats weights)
                                __attribute__((always_inline)) {
                                  store(run.target + step * run.targetStride +
                                            strip * stripColumns,
                                        weights);
                                });
  }
}

template <typename Target, int Bits>
CodeFunction getCodeFunctionFor(CodeFormat format) {
  if (format.paletteSpan == 0) {
    if (format.rounding == ElementType::F16)
      return runCodes<Target, ScaledCodes<Target, Bits, F16>>;
    if (format.rounding == ElementType::BF16)
      return runCodes<Target, ScaledCodes<Target, Bits, BF16>>;
    return runCodes<Target, ScaledCodes<Target, Bits, F32>>;
  }
  if constexpr (Bits == 4)
    if (format.paletteSpan <= 16) {
#if defined(__AVX2__) && !defined(__AVX512F__)
      return format.rounding == ElementType::F32
                 ? runCodes<Target, BytePaletteCodes<Target, 0>>
                 : runCodes<Target, BytePaletteCodes<Target, 1>>;
#else
      return runCodes<Target, PaletteCodes<Target, Bits, 16>>;
#endif
    }
  if constexpr (Target::lanes == 16) {
    if (format.paletteSpan <= 64 + 1)
      return runCodes<Target, PaletteCodes<Target, Bits, 64>>;
    if (format.paletteSpan <= paletteReach)
      return runCodes<Target, PaletteCodes<Target, Bits, paletteReach>>;
  }
  return runCodes<Target, PaletteCodes<Target, Bits, 0>>;
}

template <typename Target>
CodeFunction getCodeFunction(CodeFormat format) {
  return format.bits == 4 ? getCodeFunctionFor<Target, 4>(format)
                          : getCodeFunctionFor<Target, 8>(format);
}

} // namespace mps::simd

#endif // MPS_KERNELS_SIMD_CODES_H
