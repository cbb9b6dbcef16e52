// Which values may hold an attention mask.

#ifndef MPS_TOOLS_MPS_DEBUG_STEPPING_MASKS_H
#define MPS_TOOLS_MPS_DEBUG_STEPPING_MASKS_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/DenseSet.h"

namespace mps::debug {

/// The values that lead to nothing but a softmax, in which a hugely negative
/// element is as good as any other, -inf included.
llvm::DenseSet<mlir::Value> findAbsorbedValues(mlir::Operation *root);

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_STEPPING_MASKS_H
