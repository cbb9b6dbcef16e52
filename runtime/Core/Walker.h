#ifndef MPS_RUNTIME_CORE_WALKER_H
#define MPS_RUNTIME_CORE_WALKER_H

#include "runtime/Core/Flow.h"
#include "runtime/Core/Runnable.h"

namespace mps {

/// Follows `flow`, for the JIT and for compiled models alike. Runs take turns
/// only if they share variables. A loop whose shapes stay the same reuses its
/// tensors from trip to trip, and from run to run.
std::unique_ptr<Runnable>
createWalker(Flow flow, std::vector<std::unique_ptr<Runnable>> segments);

} // namespace mps

#endif // MPS_RUNTIME_CORE_WALKER_H
