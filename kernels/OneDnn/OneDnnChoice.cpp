#include "kernels/OneDnn/OneDnnChoice.h"

#include "kernels/OneDnn/OneDnn.h"

#include <cstdlib>

namespace mps {

bool mayUseOneDnn(const PrimitiveSpec &spec) {
#ifdef __x86_64__
  // Its own limit on the instruction set holds for the whole process.
  return !spec.isDeterministic &&
         spec.maxInstructionSet >= getHostInstructionSet() &&
         onednn::sharesOurThreads();
#else
  return false;
#endif
}

bool mustUseOneDnn(const PrimitiveSpec &spec) {
  const char *choice = std::getenv("MPS_KERNELS");
  return choice && std::string_view(choice) == "onednn" && mayUseOneDnn(spec);
}

} // namespace mps
