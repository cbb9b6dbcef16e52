#include "kernels/OneDnn/OneDnnChoice.h"

#include "kernels/OneDnn/OneDnn.h"

#include <cstdlib>

namespace mps {

bool mayUseOneDnn(CodeLimits limits) {
#ifdef __x86_64__
  // Its own limit on the instruction set holds for the whole process.
  return !limits.isDeterministic &&
         limits.maxInstructionSet >= getHostInstructionSet() &&
         onednn::sharesOurThreads();
#else
  return false;
#endif
}

bool mustUseOneDnn(CodeLimits limits) {
  const char *choice = std::getenv("MPS_KERNELS");
  return choice && std::string_view(choice) == "onednn" && mayUseOneDnn(limits);
}

} // namespace mps
