#ifndef MPS_DIALECT_MODEL_COMPLETION_H
#define MPS_DIALECT_MODEL_COMPLETION_H

#include "mlir/IR/Operation.h"

namespace mps {

/// Fills in what a file may leave out or spell otherwise, because Apple's own
/// spelling is unconfirmed. It runs before verification, and changes nothing
/// in a graph that is already valid.
void completeOps(mlir::Operation *root);

} // namespace mps

#endif // MPS_DIALECT_MODEL_COMPLETION_H
