#include "kernels/Simd/Routines.h"

#include <algorithm>
#ifndef __x86_64__
#include <asm/hwcap.h>
#include <sys/auxv.h>
#endif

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

const IntegerRoutines &getIntegerRoutines(InstructionSet limit) {
  bool isFree = limit == InstructionSet::Any;
#ifdef __x86_64__
  InstructionSet level = std::min(limit, getHostInstructionSet());
  if (level == InstructionSet::Avx512)
    return isFree && __builtin_cpu_supports("avx512vnni")
               ? avx512VnniRoutines
               : avx512IntegerRoutines;
  if (level == InstructionSet::Avx2)
    return isFree && __builtin_cpu_supports("avxvnni") ? avxVnniRoutines
                                                       : avx2IntegerRoutines;
#else
  if (isFree && (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0)
    return neonDotRoutines;
#endif
  return baselineIntegerRoutines;
}

} // namespace mps::simd
