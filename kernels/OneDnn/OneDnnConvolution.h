#ifndef MPS_KERNELS_ONEDNN_ONEDNNCONVOLUTION_H
#define MPS_KERNELS_ONEDNN_ONEDNNCONVOLUTION_H

#include "kernels/Primitive/ConvolutionShape.h"
#include "kernels/Primitive/WeightedKernel.h"

namespace mps {

/// Any convolution of f32 weights, by oneDNN.
std::unique_ptr<WeightedKernel>
createOneDnnConvolution(const ConvolutionShape &shape);

} // namespace mps

#endif // MPS_KERNELS_ONEDNN_ONEDNNCONVOLUTION_H
