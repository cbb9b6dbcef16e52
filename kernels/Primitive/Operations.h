// The primitives that createPrimitive chooses from, and their checks.

#ifndef MPS_KERNELS_PRIMITIVE_OPERATIONS_H
#define MPS_KERNELS_PRIMITIVE_OPERATIONS_H

#include "kernels/Primitive/Primitive.h"
#include "kernels/Simd/Routines.h"

#include <stdexcept>

namespace mps {

std::unique_ptr<Primitive> create(const MatmulSpec &spec, CodeLimits limits);
std::unique_ptr<Primitive> create(const ConvolutionSpec &spec,
                                  CodeLimits limits);
std::unique_ptr<Primitive> create(const AttentionSpec &spec, CodeLimits limits);
std::unique_ptr<Primitive> create(const SoftmaxSpec &spec, CodeLimits limits);
std::unique_ptr<Primitive> create(const SortSpec &spec, CodeLimits limits);
std::unique_ptr<Primitive> create(const FourierSpec &spec, CodeLimits limits);
std::unique_ptr<Primitive> create(const InverseSpec &spec, CodeLimits limits);
std::unique_ptr<Primitive> create(const TransposeSpec &spec, CodeLimits limits);
std::unique_ptr<Primitive> create(const SuppressionSpec &spec,
                                  CodeLimits limits);

/// Throws std::domain_error, saying what a spec needs, unless it `holds`.
inline void require(bool holds, std::string_view need) {
  if (!holds)
    throw std::domain_error("a primitive needs " + std::string(need));
}

inline const simd::Routines &getRoutines(CodeLimits limits) {
  return simd::getRoutines(limits.maxInstructionSet, limits.isDeterministic);
}

} // namespace mps

#endif // MPS_KERNELS_PRIMITIVE_OPERATIONS_H
