#ifndef MPS_KERNELS_ONEDNN_ONEDNNMATMUL_H
#define MPS_KERNELS_ONEDNN_ONEDNNMATMUL_H

#include "kernels/Primitive/WeightedKernel.h"

#include <algorithm>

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

/// The extents of one batch axis in the two operands: equal, or one of them 1.
struct BatchAxis {
  int64_t lhs;
  int64_t rhs;

  int64_t getExtent() const { return std::max(lhs, rhs); }
};

/// Any matmul of f32 operands, by oneDNN.
std::unique_ptr<WeightedKernel>
createOneDnnMatmul(std::span<const BatchAxis> batch, MatrixProduct product);

} // namespace mps

#endif // MPS_KERNELS_ONEDNN_ONEDNNMATMUL_H
