#include "kernels/Simd/Table.h"

namespace mps::simd {

namespace {

struct Avx512 {
  static constexpr int lanes = 16, panelVectors = 4;
  static constexpr int accumulators = 24;
  static constexpr int depthUnroll = 2;
  static constexpr Fma fma = Fma::Native;
  static constexpr bool convertsHalves = true;
};

} // namespace

const Routines avx512Routines = makeRoutines<Avx512>("avx512");

} // namespace mps::simd
