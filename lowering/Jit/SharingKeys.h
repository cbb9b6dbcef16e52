#ifndef MPS_LOWERING_JIT_SHARINGKEYS_H
#define MPS_LOWERING_JIT_SHARINGKEYS_H

#include "runtime/Core/Executable.h"

namespace mps {

/// Names each thing that a program prepares after the weights and the chain of
/// steps that make it, wherever in memory those steps work.
Sharing getSharing(const Program &program,
                   const std::vector<std::string> &weightKeys,
                   PreparedPool &pool);

} // namespace mps

#endif // MPS_LOWERING_JIT_SHARINGKEYS_H
