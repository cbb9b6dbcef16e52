#ifndef MPS_KERNELS_CONVOLUTION_WINOGRAD_H
#define MPS_KERNELS_CONVOLUTION_WINOGRAD_H

#include "kernels/Primitive/ConvolutionShape.h"
#include "kernels/Primitive/WeightedKernel.h"
#include "kernels/Simd/Routines.h"

namespace mps {

/// The side of the output tile with which Winograd's method pays for `shape`,
/// or 0 if it does not.
int64_t chooseWinogradSide(const ConvolutionShape &shape);

/// For constant weights. The transforms would spread an infinity or a NaN
/// over a tile, so a run that meets one is done again by `direct`.
std::unique_ptr<WeightedKernel>
createWinograd(const ConvolutionShape &shape, int64_t side,
               ElementType weightsType, std::unique_ptr<WeightedKernel> direct,
               const simd::Routines &routines);

} // namespace mps

#endif // MPS_KERNELS_CONVOLUTION_WINOGRAD_H
