#ifndef MPS_KERNELS_CONVOLUTION_UNFOLDING_H
#define MPS_KERNELS_CONVOLUTION_UNFOLDING_H

#include "kernels/Matmul/Gemm.h"
#include "kernels/Primitive/ConvolutionShape.h"

namespace mps {

/// A convolution in either direction as one product for each group. Each row of
/// the left matrix is a result cell's window, unfolded a block at a time.
GemmProblem getUnfoldedProduct(const ConvolutionShape &shape,
                               const ContractionInput &weights,
                               const WeightCoding &coding = {});

} // namespace mps

#endif // MPS_KERNELS_CONVOLUTION_UNFOLDING_H
