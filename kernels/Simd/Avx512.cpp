#include "kernels/Simd/Table.h"
#include "kernels/Simd/X86Dots.h"

namespace mps::simd {

namespace {

struct Avx512 {
  static constexpr int lanes = 16, panelVectors = 4;
  static constexpr int accumulators = 24;
  static constexpr int depthUnroll = 2;
  static constexpr Fma fma = Fma::Native;
  static constexpr bool convertsHalves = true;
};

struct Avx512Unit {
  using Register = __m512i;
  static constexpr int rows = 4, strips = 4, listedRows = 8;
  static Register addHalfPairs(Register a, Register b) {
    return _mm512_madd_epi16(a, b);
  }
  static Register addBytePairs(Register a, Register b) {
    return _mm512_maddubs_epi16(a, b);
  }
};

} // namespace

const Routines avx512Routines = makeRoutines<Avx512>("avx512");
const IntegerRoutines avx512IntegerRoutines =
    makeIntegerRoutines<BytePairDots<Avx512Unit>>("avx512");

} // namespace mps::simd
