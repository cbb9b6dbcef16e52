// The one loop of our own convolutions: each result cell sums, channel by
// channel, over the kernel's taps that connect it to a source cell.

#ifndef MPS_KERNELS_TAPSUM_H
#define MPS_KERNELS_TAPSUM_H

#include "kernels/ConvolutionShape.h"

namespace mps {

/// Sums source[cell, channel] * weights[tap, channel].
void sumWeightedTaps(const ConvolutionShape &shape, const float *source,
                     const float *weights, float *result);

/// Sums products[cell, tap, channel].
void sumTapProducts(const ConvolutionShape &shape, const float *products,
                    float *result);

} // namespace mps

#endif // MPS_KERNELS_TAPSUM_H
