#ifndef MPS_KERNELS_REGISTRY_REGISTRY_H
#define MPS_KERNELS_REGISTRY_REGISTRY_H

#include "kernels/Primitive/Primitive.h"

namespace mps {

/// Chooses the code for `spec`. Throws std::domain_error if it is unsound.
std::unique_ptr<Primitive> createPrimitive(const PrimitiveSpec &spec,
                                           CodeLimits limits = {});

} // namespace mps

#endif // MPS_KERNELS_REGISTRY_REGISTRY_H
