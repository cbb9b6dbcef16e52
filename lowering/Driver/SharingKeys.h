#ifndef MPS_LOWERING_DRIVER_SHARINGKEYS_H
#define MPS_LOWERING_DRIVER_SHARINGKEYS_H

#include "runtime/Core/Executable.h"

namespace mps {

/// Names each thing that a program prepares after the weights and the chain of
/// steps that make it, wherever in memory those steps work.
SharingKeys getSharingKeys(const Program &program,
                           const std::vector<std::string> &weightKeys);

} // namespace mps

#endif // MPS_LOWERING_DRIVER_SHARINGKEYS_H
