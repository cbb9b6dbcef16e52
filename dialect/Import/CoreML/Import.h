// Converts Core ML models to mps ops.

#ifndef MPS_DIALECT_IMPORT_COREML_IMPORT_H
#define MPS_DIALECT_IMPORT_COREML_IMPORT_H

#include "dialect/Formats/Summary.h"
#include "mlir/IR/OwningOpRef.h"

namespace mps::coreml {

/// True for a package's folder, a compiled model's folder or an `.mlmodel`
/// file.
bool isModel(llvm::StringRef path);

/// Gives a module with the model's functions.
llvm::Expected<mlir::OwningOpRef<mlir::Operation *>>
importModel(llvm::StringRef path, mlir::MLIRContext *context,
            ModelSummary &summary);

} // namespace mps::coreml

#endif // MPS_DIALECT_IMPORT_COREML_IMPORT_H
