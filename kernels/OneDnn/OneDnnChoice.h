#ifndef MPS_KERNELS_ONEDNN_ONEDNNCHOICE_H
#define MPS_KERNELS_ONEDNN_ONEDNNCHOICE_H

#include "kernels/Primitive/Primitive.h"
#include <optional>

namespace mps {

/// Whether oneDNN has tuned code here, within the limits.
bool mayUseOneDnn(CodeLimits limits);

/// Whether it also has been asked for, with MPS_KERNELS=onednn.
bool mustUseOneDnn(CodeLimits limits);

/// The shapes on which oneDNN is faster with some instruction set.
enum class KernelCase : uint8_t {
  /// A matrix times one column, neither of them constant.
  OneColumn,
  /// A right matrix of f32, of 1 MB or more, that is not constant.
  LargeUnpacked,
  /// The same, times at least 256 rows.
  TallUnpacked,
  StridedTransposed,
  /// Of under 16 output channels, which our kernel for small groups does not
  /// take.
  UnevenGroups,
  /// At least 16 rows of bytes, times constant bytes.
  Integers,
  /// At least 16 rows of bf16, times constant bf16.
  BF16,
};

/// By the one table of such choices, unless oneDNN must or may not be used.
bool choosesOneDnn(std::optional<KernelCase> shape, CodeLimits limits);

} // namespace mps

#endif // MPS_KERNELS_ONEDNN_ONEDNNCHOICE_H
