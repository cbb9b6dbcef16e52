// No file format has integers of 2 or 4 bits, so files hold them as 8 bits.

#ifndef MPS_RUNTIME_STANDALONE_STANDINS_H
#define MPS_RUNTIME_STANDALONE_STANDINS_H

#include "runtime/Standalone/TensorFiles.h"

namespace mps::standalone {

/// Any other type stands for itself.
ElementType getStandIn(ElementType type);

/// These leave a tensor alone that needs no change. A value that does not fit
/// `type` is thrown as std::invalid_argument.
void narrowFromStandIn(NamedTensor &named, ElementType type);
void widenToStandIn(NamedTensor &named);

} // namespace mps::standalone

#endif // MPS_RUNTIME_STANDALONE_STANDINS_H
