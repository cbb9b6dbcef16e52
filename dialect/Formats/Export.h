// Writing a model to disk.

#ifndef MPS_DIALECT_FORMATS_EXPORT_H
#define MPS_DIALECT_FORMATS_EXPORT_H

#include "dialect/Formats/Bytecode/Version.h"
#include "mlir/IR/Operation.h"
#include "llvm/Support/Error.h"

namespace mps {

enum class ModelFormat : uint8_t { Text, Bytecode, Package };

/// The format that the extension of `path` names.
llvm::Expected<ModelFormat> chooseModelFormat(llvm::StringRef path);

/// Writes a loaded graph and its weights for a reader of `version`. What is at
/// `path` is replaced only once the new model is complete.
llvm::Error exportModel(mlir::Operation *root, llvm::StringRef path,
                        ModelFormat format, Version version = newestVersion);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_EXPORT_H
