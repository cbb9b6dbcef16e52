#include "kernels/Simd/IntegerTiles.h"
#include <arm_neon.h>

namespace mps::simd {

namespace {

/// It has no product of signed and unsigned bytes, so the codes stay unsigned.
struct NeonDot {
  static constexpr int rows = 6, strips = 1, codeOffset = 0;

  MPS_INLINE static StripWords dot(StripWords sums, StripWords bytes,
                                   StripWords codes) {
    auto add = [](uint32x4_t sum, uint32x4_t a, uint32x4_t b) {
      return vdotq_u32(sum, vreinterpretq_u8_u32(a), vreinterpretq_u8_u32(b));
    };
    return applyInParts<uint32x4_t>(add, sums, bytes, codes);
  }
  MPS_INLINE static StripWords dotNibbles(StripWords sums, StripWords low,
                                          StripWords first, StripWords high,
                                          StripWords second) {
    auto add = [](int32x4_t sum, int32x4_t a, int32x4_t b) {
      return vdotq_s32(sum, vreinterpretq_s8_s32(a), vreinterpretq_s8_s32(b));
    };
    return applyInParts<int32x4_t>(
        add, applyInParts<int32x4_t>(add, sums, low, first), high, second);
  }
};

} // namespace

const IntegerRoutines neonDotRoutines =
    makeIntegerRoutines<NeonDot>("neon-dot");

} // namespace mps::simd
