// Our own matrix product, which serves matmuls and dense convolutions.

#ifndef MPS_KERNELS_MATMUL_GEMM_H
#define MPS_KERNELS_MATMUL_GEMM_H

#include "kernels/Primitive/WeightedKernel.h"
#include "kernels/Simd/Routines.h"

namespace mps {

/// Where the indices of one axis of a matrix lie, in elements. They come in
/// runs of `runLength`, if that is not 0.
struct AxisStrides {
  int64_t stride = 1;
  int64_t runLength = 0;
  int64_t runStride = 0;

  int64_t getOffset(int64_t index) const {
    return runLength == 0
               ? index * stride
               : index / runLength * runStride + index % runLength * stride;
  }
};

/// Repeats a product. An operand that is broadcast has stride 0.
struct GemmBatchAxis {
  int64_t extent;
  int64_t lhsStride, rhsStride;
  /// How far each step moves in the output.
  int64_t rowStep = 0, columnStep = 0;
};

/// Where one product of a batch finds its operands and puts its sums.
struct GemmPlace {
  int64_t lhs = 0, rhs = 0, matrix = 0, row = 0, column = 0;
};

/// The product of a rows x depth matrix of f32 and a depth x columns one.
struct GemmProblem {
  GemmPlace locate(int64_t product) const;

  int64_t rows, depth, columns;
  std::vector<GemmBatchAxis> batch;

  /// Writes `count` rows of the left matrix. If this is null, that matrix lies
  /// in the input with the strides below.
  std::function<void(const void *input, int64_t first, int64_t count,
                     void *rows, int64_t stride)>
      makeRows;
  int64_t lhsRowStride = depth, lhsDepthStride = 1;

  ElementType rhsType = ElementType::F32;
  AxisStrides rhsDepth, rhsColumns;
  /// The right matrix is constant, and so is packed once.
  bool packsRhs = false;
  /// As in a MatmulSpec.
  float rhsScale = 1;
  bool holdsBF16 = false;
  /// With one, the right matrix is as that says, and its type and strides mean
  /// nothing.
  WeightCoding coding;
};

/// Sums restart after this many terms and are then added up, which bounds their
/// error and keeps a panel's block in the cache. Changing it changes the bits
/// of deterministic results.
inline constexpr int64_t depthBlock = 512;

/// With matrices that share a right operand folded into one taller matrix.
GemmProblem getGemmProblem(const MatmulSpec &spec);

class GemmKernel : public WeightedKernel {
public:
  /// Like runRows, but gives only about the first `columns` columns, and sums
  /// only the first `depth` terms.
  virtual void runPart(const float *input, const void *weights,
                       const Output &output, RowRange rows, int64_t columns,
                       int64_t depth, void *scratch) const = 0;
};

/// The bits of the result depend on the depth alone, not on the blocks, the
/// threads or the vector width.
std::unique_ptr<GemmKernel> createGemm(GemmProblem problem,
                                       const simd::Routines &routines);

/// For a single row, if its right matrix is coded, or is large and lies in rows
/// that are not packed. It is read once, where it lies, and the bits are those
/// of createGemm. Null for any other problem.
std::unique_ptr<WeightedKernel> createRowGemm(const GemmProblem &problem,
                                              const simd::Routines &routines);

} // namespace mps

#endif // MPS_KERNELS_MATMUL_GEMM_H
