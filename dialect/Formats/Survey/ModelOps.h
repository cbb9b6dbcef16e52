// The ops that a file may hold: those of the dialect, under their names or
// aliases, and those of other dialects that loading rewrites.

#ifndef MPS_DIALECT_FORMATS_SURVEY_MODELOPS_H
#define MPS_DIALECT_FORMATS_SURVEY_MODELOPS_H

#include "dialect/IR/GraphOp.h"
#include "dialect/IR/SegmentSlot.h"

namespace mps {

struct ModelOp {
  llvm::ArrayRef<llvm::StringLiteral> slots;
  /// Nothing for an op of another dialect.
  std::optional<Evidence> evidence;
};

/// Nothing if a model may not hold an op of this name.
std::optional<ModelOp> lookupModelOp(llvm::StringRef name,
                                     mlir::MLIRContext *context);

/// "file", "text", "name" or "api".
llvm::StringRef getLevelName(Evidence evidence);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_SURVEY_MODELOPS_H
