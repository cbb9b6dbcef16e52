#include "kernels/Simd/X86Dots.h"

namespace mps::simd {

namespace {

struct Avx512Vnni {
  using Register = __m512i;
  static constexpr int rows = 6, strips = 4;
  static Register addQuads(Register sums, Register a, Register b) {
    return _mm512_dpbusd_epi32(sums, a, b);
  }
};

} // namespace

const IntegerRoutines avx512VnniRoutines =
    makeIntegerRoutines<VnniDots<Avx512Vnni>>("avx512-vnni");

} // namespace mps::simd
