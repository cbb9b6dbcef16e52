// An importer may need a rank or an extent that only the inputs' shapes give.
// It then leaves a function with no body, and converts that again for each set
// of shapes.

#ifndef MPS_DIALECT_IMPORT_DEFERRED_H
#define MPS_DIALECT_IMPORT_DEFERRED_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mps {

/// Marks such a function, and says what stopped its conversion.
inline constexpr llvm::StringLiteral deferralAttrName = "mps.deferred";

bool isDeferred(mlir::FunctionOpInterface function);

/// Null if the module has no deferred function.
mlir::FunctionOpInterface findDeferred(mlir::Operation *root);

} // namespace mps

#endif // MPS_DIALECT_IMPORT_DEFERRED_H
