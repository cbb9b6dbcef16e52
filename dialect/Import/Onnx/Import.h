// Converts ONNX models to mps ops.

#ifndef MPS_DIALECT_IMPORT_ONNX_IMPORT_H
#define MPS_DIALECT_IMPORT_ONNX_IMPORT_H

#include "dialect/Formats/Summary.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mps::onnx {

/// True if `content` begins as an ONNX model does, and no MLIR file can.
bool isModel(llvm::StringRef content);

/// Gives a module with the function `main`. External data is looked for beside
/// the file.
llvm::Expected<mlir::OwningOpRef<mlir::Operation *>>
importModel(std::unique_ptr<llvm::MemoryBuffer> buffer,
            mlir::MLIRContext *context, ModelSummary &summary);

} // namespace mps::onnx

#endif // MPS_DIALECT_IMPORT_ONNX_IMPORT_H
