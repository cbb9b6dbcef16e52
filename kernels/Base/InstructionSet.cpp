#include "kernels/Base/InstructionSet.h"

namespace mps {

InstructionSet getHostInstructionSet() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("x86-64-v4"))
    return InstructionSet::Avx512;
  if (__builtin_cpu_supports("x86-64-v3"))
    return InstructionSet::Avx2;
#endif
  return InstructionSet::Baseline;
}

} // namespace mps
