#ifndef MPS_KERNELS_REGISTRY_EMPTYOPERANDS_H
#define MPS_KERNELS_REGISTRY_EMPTYOPERANDS_H

#include "kernels/Primitive/Primitive.h"
#include "kernels/Primitive/Specs.h"

namespace mps {

/// What stands in for a primitive that a run has given an empty operand: it
/// writes nothing, or sums of no terms. Null if no operand is empty.
std::unique_ptr<Primitive> createIfEmpty(const PrimitiveSpec &spec);

} // namespace mps

#endif // MPS_KERNELS_REGISTRY_EMPTYOPERANDS_H
