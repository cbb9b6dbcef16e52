// The targets of IntegerTiles.h on x86. `Unit` has a register and its
// instructions.

#ifndef MPS_KERNELS_SIMD_X86DOTS_H
#define MPS_KERNELS_SIMD_X86DOTS_H

#include "kernels/Simd/IntegerTiles.h"
#include <immintrin.h>

namespace mps::simd {

template <typename Unit>
struct PairDots : Unit {
  using Register = Unit::Register;
  static constexpr int codeOffset = 128;

  MPS_INLINE static StripWords addPairs(StripWords a, StripWords b) {
    return applyInParts<Register>(Unit::addHalfPairs, a, b);
  }
  MPS_INLINE static StripWords dot(StripWords sums, StripWords bytes,
                                   StripWords codes) {
    return dotInHalves<PairDots>(sums, bytes, codes);
  }
  MPS_INLINE static StripWords dotNibbles(StripWords sums, StripWords low,
                                          StripWords first, StripWords high,
                                          StripWords second) {
    return dot(dot(sums, low, first), high, second);
  }
};

/// For a unit that also adds pairs of byte products, in 16 bits that saturate.
template <typename Unit>
struct BytePairDots : PairDots<Unit> {
  MPS_INLINE static Vector<uint16_t, 32> multiply(StripWords bytes,
                                                  StripWords signedBytes) {
    return __builtin_bit_cast(Vector<uint16_t, 32>,
                              applyInParts<typename Unit::Register>(
                                  Unit::addBytePairs, bytes, signedBytes));
  }
  MPS_INLINE static StripWords add(StripWords sums,
                                   Vector<uint16_t, 32> halves) {
    return sums + PairDots<Unit>::addPairs(
                      __builtin_bit_cast(StripWords, halves), 0x00010001);
  }

  MPS_INLINE static StripWords dotMedium(StripWords sums, StripWords bytes,
                                         StripWords codes) {
    return add(sums, multiply(bytes, codes));
  }
  MPS_INLINE static StripWords dotSmall(StripWords sums, StripWords first,
                                        StripWords firstCodes,
                                        StripWords second,
                                        StripWords secondCodes) {
    return add(sums,
               multiply(first, firstCodes) + multiply(second, secondCodes));
  }
  /// Four such products are far from saturating.
  MPS_INLINE static StripWords dotNibbles(StripWords sums, StripWords low,
                                          StripWords first, StripWords high,
                                          StripWords second) {
    return dotSmall(sums, low, first, high, second);
  }
};

template <typename Unit>
struct VnniDots : Unit {
  static constexpr int codeOffset = 128;

  MPS_INLINE static StripWords dot(StripWords sums, StripWords bytes,
                                   StripWords codes) {
    return applyInParts<typename Unit::Register>(Unit::addQuads, sums, bytes,
                                                 codes);
  }
  MPS_INLINE static StripWords dotNibbles(StripWords sums, StripWords low,
                                          StripWords first, StripWords high,
                                          StripWords second) {
    return dot(dot(sums, low, first), high, second);
  }
};

} // namespace mps::simd

#endif // MPS_KERNELS_SIMD_X86DOTS_H
