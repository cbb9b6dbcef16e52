#ifndef MPS_DIALECT_TRANSFORMS_COMPLETION_H
#define MPS_DIALECT_TRANSFORMS_COMPLETION_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mps {

/// Fills in what a file may leave out or spell otherwise, because Apple's own
/// spelling is unconfirmed. It runs before verification, and changes nothing
/// in a graph that is already valid.
void completeOps(mlir::Operation *root);

/// Turns each mps.placeholder of a verified function into one more argument.
void liftPlaceholders(mlir::FunctionOpInterface function);

} // namespace mps

#endif // MPS_DIALECT_TRANSFORMS_COMPLETION_H
