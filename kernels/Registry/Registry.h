// Finds a primitive by its name. docs/kernels.md lists them.

#ifndef MPS_KERNELS_REGISTRY_REGISTRY_H
#define MPS_KERNELS_REGISTRY_REGISTRY_H

#include "kernels/Primitive/Primitive.h"

namespace mps {

std::unique_ptr<Primitive> createPrimitive(const PrimitiveSpec &spec);

} // namespace mps

#endif // MPS_KERNELS_REGISTRY_REGISTRY_H
