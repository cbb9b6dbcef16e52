#include "kernels/Simd/Table.h"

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

} // namespace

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

} // namespace

const Routines baselineRoutines = makeRoutines<Neon>("neon");

#endif

} // namespace mps::simd
