// Optional inputs. A model's description lists them, apart from its program.

#ifndef MPS_DIALECT_IMPORT_COREML_DEFAULTS_H
#define MPS_DIALECT_IMPORT_COREML_DEFAULTS_H

#include "dialect/Import/CoreML/Features.h"

namespace mps::coreml {

/// Gives a default to each argument that the model's function `name` may do
/// without.
void addDefaults(mlir::FunctionOpInterface function, const ModelProto &model,
                 llvm::StringRef name);

} // namespace mps::coreml

#endif // MPS_DIALECT_IMPORT_COREML_DEFAULTS_H
