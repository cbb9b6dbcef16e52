// Giving a deferred function its body.

#ifndef MPS_DIALECT_MODEL_DEFERRAL_H
#define MPS_DIALECT_MODEL_DEFERRAL_H

#include "dialect/Import/Deferred.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/Error.h"

namespace mps {

/// Fails for a deferred function. `remedy` says how to give it shapes.
llvm::Error checkConverted(mlir::FunctionOpInterface function,
                           llvm::StringRef remedy);

struct BoundFunction {
  mlir::OwningOpRef<mlir::Operation *> root;
  mlir::FunctionOpInterface function;
};

/// Converts a deferred function for arguments of these shapes, in its context.
llvm::Expected<BoundFunction>
convertForShapes(mlir::FunctionOpInterface function,
                 llvm::ArrayRef<llvm::SmallVector<int64_t>> shapes);

} // namespace mps

#endif // MPS_DIALECT_MODEL_DEFERRAL_H
