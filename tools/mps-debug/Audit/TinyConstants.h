// Constants that may have been too small for f16. Wide precision has lost them
// too.

#ifndef MPS_TOOLS_MPS_DEBUG_AUDIT_TINYCONSTANTS_H
#define MPS_TOOLS_MPS_DEBUG_AUDIT_TINYCONSTANTS_H

#include "tools/mps-debug/Variant.h"

namespace mps::debug {

struct TinyConstant {
  /// It has the constant as this operand, or else as its epsilon.
  mlir::Operation *user;
  std::optional<unsigned> operand;
  /// 0, or one of the two least numbers of f16, to which converters raise a
  /// smaller one.
  double value;
};

std::vector<TinyConstant> findTinyConstants(mlir::Operation *root);

/// Gives each another value that would have been converted to the same. The
/// variant must then run in wide precision.
void restoreTinyConstants(llvm::ArrayRef<TinyConstant> constants,
                          Variant &variant);

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_AUDIT_TINYCONSTANTS_H
