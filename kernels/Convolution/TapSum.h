// Convolutions whose result is a sum over taps, channel by channel.

#ifndef MPS_KERNELS_CONVOLUTION_TAPSUM_H
#define MPS_KERNELS_CONVOLUTION_TAPSUM_H

#include "kernels/Primitive/ConvolutionShape.h"
#include "kernels/Primitive/WeightedKernel.h"
#include "kernels/Simd/Routines.h"

namespace mps {

/// One f32 filter for each channel, in either direction.
std::unique_ptr<WeightedKernel> createDepthwise(const ConvolutionShape &shape,
                                                const simd::Routines &routines);

/// Takes no weights: its input is the products, as [cell, tap, channel].
std::unique_ptr<WeightedKernel> createTapAdder(const ConvolutionShape &shape,
                                               const simd::Routines &routines);

} // namespace mps

#endif // MPS_KERNELS_CONVOLUTION_TAPSUM_H
