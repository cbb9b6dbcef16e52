// Graphs that Apple has specialized for a GPU. Their arithmetic is still mps
// ops on tensors; the rest only groups those ops and places their results in
// memory.

#ifndef MPS_DIALECT_FORMATS_SPECIALIZED_GENERALIZE_H
#define MPS_DIALECT_FORMATS_SPECIALIZED_GENERALIZE_H

#include "mlir/IR/Operation.h"

namespace mps {

/// Inlines the device regions, forwards each stored tensor to its readers and
/// expands the fused ops. It runs before verification, but needs every value to
/// be defined before its uses. A portable graph is left as it is.
mlir::LogicalResult generalizeGraph(mlir::Operation *root);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_SPECIALIZED_GENERALIZE_H
