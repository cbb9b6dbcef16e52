#ifndef MPS_KERNELS_LIBRARYCONVOLUTION_H
#define MPS_KERNELS_LIBRARYCONVOLUTION_H

#include "kernels/ConvolutionShape.h"
#include "kernels/WeightedKernel.h"

namespace mps {

/// Any convolution of f32 weights, by oneDNN.
std::unique_ptr<WeightedKernel>
createLibraryConvolution(const ConvolutionShape &shape);

} // namespace mps

#endif // MPS_KERNELS_LIBRARYCONVOLUTION_H
