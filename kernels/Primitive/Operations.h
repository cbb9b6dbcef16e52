// The primitives that createPrimitive chooses from, and their checks.

#ifndef MPS_KERNELS_PRIMITIVE_OPERATIONS_H
#define MPS_KERNELS_PRIMITIVE_OPERATIONS_H

#include "kernels/Primitive/Primitive.h"
#include "kernels/Simd/Routines.h"

namespace mps {

std::unique_ptr<Primitive> createMatmul(const PrimitiveSpec &spec);
std::unique_ptr<Primitive> createConvolution(const PrimitiveSpec &spec);
std::unique_ptr<Primitive>
createTransposedConvolution(const PrimitiveSpec &spec);
std::unique_ptr<Primitive> createSoftmax(const PrimitiveSpec &spec);
std::unique_ptr<Primitive> createTranspose(const PrimitiveSpec &spec);
std::unique_ptr<Primitive> createSortIndices(const PrimitiveSpec &spec);
std::unique_ptr<Primitive> createFourierTransform(const PrimitiveSpec &spec);
std::unique_ptr<Primitive> createMatrixInverse(const PrimitiveSpec &spec);
std::unique_ptr<Primitive> createSuppression(const PrimitiveSpec &spec);

/// Throws std::invalid_argument, saying what `spec` needs, unless it `holds`.
void require(const PrimitiveSpec &spec, bool holds, std::string_view need);

/// The `count` values of a parameter, which are all `fallback` if it is absent.
std::vector<int64_t> getParameter(const PrimitiveSpec &spec,
                                  std::string_view name, size_t count,
                                  int64_t fallback);

/// A contraction's result is then its EpilogueFunction, and the operands after
/// it are that function's.
inline bool hasEpilogue(const PrimitiveSpec &spec) {
  return spec.operands.size() > 3;
}

inline const simd::Routines &getRoutines(const PrimitiveSpec &spec) {
  return simd::getRoutines(spec.maxInstructionSet, spec.isDeterministic);
}

} // namespace mps

#endif // MPS_KERNELS_PRIMITIVE_OPERATIONS_H
