// The values of constants.

#ifndef MPS_TOOLS_MPS_DEBUG_WEIGHTS_H
#define MPS_TOOLS_MPS_DEBUG_WEIGHTS_H

#include "mlir/IR/Operation.h"
#include "runtime/Io/Tensor.h"
#include "llvm/Support/Error.h"

namespace mps::debug {

/// What a constant holds, or a variable starts with.
llvm::Expected<Tensor> readHeldValue(mlir::Operation *op);

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_WEIGHTS_H
