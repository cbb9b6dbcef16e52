#ifndef MPS_KERNELS_BASE_INSTRUCTIONSET_H
#define MPS_KERNELS_BASE_INSTRUCTIONSET_H

#include <cstdint>

namespace mps {

/// The levels that our own kernels are built for, in rising order.
enum class InstructionSet : uint8_t {
  /// SSE2 on x86-64, and NEON on AArch64.
  Baseline,
  /// With FMA and F16C.
  Avx2,
  /// The F, VL, BW and DQ parts.
  Avx512,
  /// As a limit, none.
  Any,
};

InstructionSet getHostInstructionSet();

} // namespace mps

#endif // MPS_KERNELS_BASE_INSTRUCTIONSET_H
