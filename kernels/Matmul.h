#ifndef MPS_KERNELS_MATMUL_H
#define MPS_KERNELS_MATMUL_H

#include "kernels/WeightedKernel.h"

namespace mps {

/// The product of a rows x depth matrix and a depth x columns one.
struct MatrixProduct {
  int64_t rows;
  int64_t depth;
  int64_t columns;
  bool transposeLhs = false;
  bool transposeRhs = false;
  /// The right operand is constant, so packing it costs a run nothing.
  bool packRhs = false;
};

std::unique_ptr<WeightedKernel> createProductKernel(MatrixProduct product);

} // namespace mps

#endif // MPS_KERNELS_MATMUL_H
