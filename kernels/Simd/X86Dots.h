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
  /// Four such products are far from saturating.
  MPS_INLINE static StripWords dotNibbles(StripWords sums, StripWords low,
                                          StripWords first, StripWords high,
                                          StripWords second) {
    if constexpr (requires { Unit::addBytePairs; }) {
      auto multiply = [](StripWords codes, StripWords bytes) {
        return __builtin_bit_cast(
            Vector<uint16_t, 32>,
            applyInParts<Register>(Unit::addBytePairs, codes, bytes));
      };
      return sums + addPairs(__builtin_bit_cast(StripWords,
                                                multiply(low, first) +
                                                    multiply(high, second)),
                             0x00010001);
    } else {
      return dot(dot(sums, low, first), high, second);
    }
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
