#ifndef MPS_KERNELS_OVERLAPADD_H
#define MPS_KERNELS_OVERLAPADD_H

#include "kernels/ConvolutionShape.h"
#include "kernels/Simd/Routines.h"
#include "kernels/WeightedKernel.h"

namespace mps {

/// Multiplies every source cell by the weights of all taps in one product, then
/// adds those up where they overlap. There must be one group.
std::unique_ptr<WeightedKernel>
createOverlapAdd(const ConvolutionShape &shape, const PrimitiveOperand &weights,
                 const simd::Routines &routines);

} // namespace mps

#endif // MPS_KERNELS_OVERLAPADD_H
