#include "kernels/Simd/Table.h"

namespace mps::simd {

namespace {

struct Avx2 {
  static constexpr int lanes = 8, panelVectors = 2;
  static constexpr int accumulators = 12;
  static constexpr int depthUnroll = 4;
  static constexpr Fma fma = Fma::Native;
  static constexpr bool convertsHalves = true;
};

} // namespace

const Routines avx2Routines = makeRoutines<Avx2>("avx2");

} // namespace mps::simd
