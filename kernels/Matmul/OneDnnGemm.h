// Products of bytes and of bf16, on the units that only oneDNN has code for.

#ifndef MPS_KERNELS_MATMUL_ONEDNNGEMM_H
#define MPS_KERNELS_MATMUL_ONEDNNGEMM_H

#include "kernels/Matmul/Gemm.h"

namespace mps {

/// Null unless the problem is such a product, and oneDNN is chosen for it.
std::unique_ptr<WeightedKernel> createOneDnnGemm(const GemmProblem &problem,
                                                 CodeLimits limits);

} // namespace mps

#endif // MPS_KERNELS_MATMUL_ONEDNNGEMM_H
