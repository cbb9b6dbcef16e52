#include "kernels/Simd/Table.h"
#ifdef __x86_64__
#include "kernels/Simd/X86Dots.h"
#else
#include "kernels/Simd/IntegerTiles.h"
#endif

namespace mps::simd {

#ifdef __x86_64__

namespace {

struct Sse2 {
  /// The floats in a register, and the registers across a panel.
  static constexpr int lanes = 4, panelVectors = 4;
  /// The registers that can hold sums.
  static constexpr int accumulators = 8;
  static constexpr int depthUnroll = 1;
  static constexpr Fma fma = Fma::Unfused;
  static constexpr bool convertsHalves = false;
};

struct FusedSse2 : Sse2 {
  static constexpr int accumulators = 4;
  static constexpr Fma fma = Fma::Emulated;
};

struct Sse2Unit {
  using Register = __m128i;
  static constexpr int rows = 2, strips = 1;
  static Register addHalfPairs(Register a, Register b) {
    return _mm_madd_epi16(a, b);
  }
};

} // namespace

const IntegerRoutines baselineIntegerRoutines =
    makeIntegerRoutines<PairDots<Sse2Unit>>("sse2");
const Routines baselineRoutines = makeRoutines<Sse2>("sse2");
const Routines fusedSse2Routines = makeRoutines<FusedSse2>("sse2, fused");

#else

namespace {

struct Neon {
  static constexpr int lanes = 4, panelVectors = 4;
  static constexpr int accumulators = 24;
  static constexpr int depthUnroll = 1;
  static constexpr Fma fma = Fma::Native;
  static constexpr bool convertsHalves = true;
};

struct NeonPairs {
  static constexpr int rows = 2, strips = 1, codeOffset = 128;

  MPS_INLINE static StripWords addPairs(StripWords a, StripWords b) {
    auto widen = [](StripWords pairs) {
      return convert<int32_t>(__builtin_bit_cast(Vector<int16_t, 32>, pairs));
    };
    auto products = widen(a) * widen(b);
    return __builtin_bit_cast(StripWords,
                              StripInts(products.even + products.odd));
  }
  MPS_INLINE static StripWords dot(StripWords sums, StripWords bytes,
                                   StripWords codes) {
    return dotInHalves<NeonPairs>(sums, bytes, codes);
  }
  MPS_INLINE static StripWords dotNibbles(StripWords sums, StripWords low,
                                          StripWords first, StripWords high,
                                          StripWords second) {
    return dot(dot(sums, low, first), high, second);
  }
};

} // namespace

const IntegerRoutines baselineIntegerRoutines =
    makeIntegerRoutines<NeonPairs>("neon");
const Routines baselineRoutines = makeRoutines<Neon>("neon");

#endif

} // namespace mps::simd
