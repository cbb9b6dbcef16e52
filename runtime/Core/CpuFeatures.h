// The optional instructions that generated code can use, by LLVM's names.

#ifndef MPS_RUNTIME_CORE_CPUFEATURES_H
#define MPS_RUNTIME_CORE_CPUFEATURES_H

#include <span>
#include <string>
#include <vector>

namespace mps {

enum class Architecture : unsigned char { X86, AArch64 };

/// Features that only intrinsics or an operating system would use are left out.
std::vector<std::string> listCpuFeatures(Architecture architecture);

/// Those of `features` that this CPU lacks, as in "avx2, fma".
std::string findMissingFeatures(std::span<const std::string> features);

} // namespace mps

#endif // MPS_RUNTIME_CORE_CPUFEATURES_H
