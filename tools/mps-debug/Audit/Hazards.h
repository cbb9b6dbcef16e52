// Where Apple's hardware departs from the definitions, or nobody knows what it
// does.

#ifndef MPS_TOOLS_MPS_DEBUG_AUDIT_HAZARDS_H
#define MPS_TOOLS_MPS_DEBUG_AUDIT_HAZARDS_H

#include "dialect/Builder/GraphBuilder.h"

namespace mps::debug {

/// Why any result of `op` is in doubt. Empty if none is.
llvm::StringRef findStandingHazard(mlir::Operation *op);

/// A TapMaker that asks whether the operands are ones that put it in doubt.
Term askForHazard(GraphBuilder &builder, mlir::Operation *op);
/// For an op whose answer was yes.
llvm::StringRef explainHazard(mlir::Operation *op);

/// Empty unless it is in doubt what `op` makes of a NaN.
llvm::StringRef findNanHazard(mlir::Operation *op);

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_AUDIT_HAZARDS_H
