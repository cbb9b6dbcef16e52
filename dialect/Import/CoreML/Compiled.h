// Compiled models: `.mlmodelc` folders.

#ifndef MPS_DIALECT_IMPORT_COREML_COMPILED_H
#define MPS_DIALECT_IMPORT_COREML_COMPILED_H

#include "dialect/Formats/Summary.h"
#include "dialect/Import/CoreML/Schema.pb.h"

namespace mps::coreml {

bool isCompiledModel(llvm::StringRef path);

/// Reads the folder's `model.mil`, and the description beside it.
llvm::Error readCompiledModel(llvm::StringRef path, ModelProto &model,
                              ModelSummary &summary);

} // namespace mps::coreml

#endif // MPS_DIALECT_IMPORT_COREML_COMPILED_H
