// An importer may need a rank or an extent that only the inputs' shapes give.
// It then leaves a function with no body, and converts that again for each set
// of shapes.

#ifndef MPS_DIALECT_MODEL_DEFERRAL_H
#define MPS_DIALECT_MODEL_DEFERRAL_H

#include "mlir/IR/OwningOpRef.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/Error.h"

namespace mps {

/// Marks such a function, and says what stopped its conversion.
inline constexpr llvm::StringLiteral deferralAttrName = "mps.deferred";

bool isDeferred(mlir::FunctionOpInterface function);

/// Null if the module has no deferred function.
mlir::FunctionOpInterface findDeferred(mlir::Operation *root);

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
