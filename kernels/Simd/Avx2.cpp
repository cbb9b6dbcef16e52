#include "kernels/Simd/Table.h"
#include "kernels/Simd/X86Dots.h"

namespace mps::simd {

namespace {

struct Avx2 {
  static constexpr int lanes = 8, panelVectors = 2;
  static constexpr int accumulators = 12;
  static constexpr int depthUnroll = 4;
  static constexpr Fma fma = Fma::Native;
  static constexpr bool convertsHalves = true;
};

struct Avx2Unit {
  using Register = __m256i;
  static constexpr int rows = 4, strips = 1, listedRows = 4;
  static Register addHalfPairs(Register a, Register b) {
    return _mm256_madd_epi16(a, b);
  }
  static Register addBytePairs(Register a, Register b) {
    return _mm256_maddubs_epi16(a, b);
  }
};

} // namespace

const Routines avx2Routines = makeRoutines<Avx2>("avx2");
const IntegerRoutines avx2IntegerRoutines =
    makeIntegerRoutines<BytePairDots<Avx2Unit>>("avx2");

} // namespace mps::simd
