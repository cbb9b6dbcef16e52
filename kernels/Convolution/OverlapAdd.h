#ifndef MPS_KERNELS_CONVOLUTION_OVERLAPADD_H
#define MPS_KERNELS_CONVOLUTION_OVERLAPADD_H

#include "kernels/Primitive/ConvolutionShape.h"
#include "kernels/Primitive/WeightedKernel.h"
#include "kernels/Simd/Routines.h"

namespace mps {

/// Multiplies every source cell by the weights of all taps in one product, then
/// adds those up where they overlap. There must be one group.
std::unique_ptr<WeightedKernel>
createOverlapAdd(const ConvolutionShape &shape, const ContractionInput &weights,
                 const simd::Routines &routines);

} // namespace mps

#endif // MPS_KERNELS_CONVOLUTION_OVERLAPADD_H
