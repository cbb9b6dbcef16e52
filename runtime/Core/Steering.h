// The steps that decide which step comes next.

#ifndef MPS_RUNTIME_CORE_STEERING_H
#define MPS_RUNTIME_CORE_STEERING_H

#include "runtime/Core/Program.h"

namespace mps {

/// True unless the element is zero, of either sign.
bool readPredicate(ElementType type, const void *element);

/// Carries out a step that is no kernel, primitive or copy. True if it jumps.
/// Throws std::invalid_argument if a loop's step is not positive.
bool steer(const Step &step, std::span<void *const> operands);

} // namespace mps

#endif // MPS_RUNTIME_CORE_STEERING_H
