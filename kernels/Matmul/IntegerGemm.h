// Products whose sums are taken in integers.

#ifndef MPS_KERNELS_MATMUL_INTEGERGEMM_H
#define MPS_KERNELS_MATMUL_INTEGERGEMM_H

#include "kernels/Matmul/Gemm.h"

namespace mps {

/// For a coding of the kind Integer or Blocks. The bits of the result are the
/// same for all routines.
std::unique_ptr<WeightedKernel>
createIntegerGemm(GemmProblem problem, const simd::IntegerRoutines &routines);

/// Whichever GEMM takes the problem's coding, or its lack of one.
std::unique_ptr<WeightedKernel> createAnyGemm(GemmProblem problem,
                                              CodeLimits limits);

} // namespace mps

#endif // MPS_KERNELS_MATMUL_INTEGERGEMM_H
