// The adapter: OneDnn.cpp alone includes oneDNN, in version 2.6 or 3.

#ifndef MPS_KERNELS_ONEDNN_ONEDNN_H
#define MPS_KERNELS_ONEDNN_ONEDNN_H

#include "kernels/Base/Layout.h"
#include "kernels/Primitive/ConvolutionShape.h"
#include "kernels/Primitive/WeightedKernel.h"

namespace mps::onednn {

inline constexpr size_t maxRank = 12;

/// If not, nothing else here may be called.
bool sharesOurThreads();

/// The layout that a matmul's right operand is packed into.
enum class Packing : uint8_t { None, Preferred, ColumnMajor };

/// The result is row-major. Batch axes broadcast from 1.
std::unique_ptr<WeightedKernel> createMatmul(const Layout &lhs,
                                             const Layout &rhs,
                                             const std::vector<int64_t> &result,
                                             Packing packing);

/// What the CPU has for products of narrow numbers, as oneDNN sees it.
enum class DotUnit : uint8_t { None, Bytes, BytesAndBF16, Amx };
DotUnit getDotUnit();

/// Multiplies ui8 by si8 into si32, or bf16 by bf16 into f32, as `lhsType`
/// says. It always packs the right matrix.
std::unique_ptr<WeightedKernel>
createNarrowMatmul(ElementType lhsType, int64_t rows, const Layout &rhs);

/// `weights` has the axes [O, C, spatial...] for one group, and otherwise
/// [groups, O / groups, C / groups, spatial...].
std::unique_ptr<WeightedKernel> createConvolution(const ConvolutionShape &shape,
                                                  const Layout &weights);

/// Whether oneDNN has generated code for the op's own shapes, rather than
/// calling its general GEMM or its reference loops.
bool isSpecialised(const WeightedKernel &kernel);

struct UnaryKernel {
  std::string description;
  size_t scratchBytes = 0;
  std::function<void(const float *input, float *result, void *scratch)> run;
};

/// Over each row of a row-major matrix. It does not propagate NaN.
UnaryKernel createSoftmax(int64_t rows, int64_t columns);

/// Copies between two layouts of one shape.
UnaryKernel createCopy(const Layout &from, const Layout &to);

} // namespace mps::onednn

#endif // MPS_KERNELS_ONEDNN_ONEDNN_H
