#include "kernels/Simd/Routines.h"

#include <algorithm>

namespace mps::simd {

const Routines &getRoutines(InstructionSet limit, bool isDeterministic) {
#ifdef __x86_64__
  InstructionSet level = std::min(limit, getHostInstructionSet());
  if (level == InstructionSet::Avx512)
    return avx512Routines;
  if (level == InstructionSet::Avx2)
    return avx2Routines;
  if (isDeterministic)
    return fusedSse2Routines;
#endif
  return baselineRoutines;
}

} // namespace mps::simd
