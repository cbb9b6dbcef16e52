#include "kernels/Simd/X86Dots.h"

namespace mps::simd {

namespace {

struct AvxVnni {
  using Register = __m256i;
  static constexpr int rows = 6, strips = 1;
  static Register addQuads(Register sums, Register a, Register b) {
    return _mm256_dpbusd_avx_epi32(sums, a, b);
  }
};

} // namespace

const IntegerRoutines avxVnniRoutines =
    makeIntegerRoutines<VnniDots<AvxVnni>>("avx-vnni");

} // namespace mps::simd
