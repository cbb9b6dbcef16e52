// Optional inputs. A model's description lists them, apart from its program.

#ifndef MPS_DIALECT_IMPORT_COREML_DEFAULTS_H
#define MPS_DIALECT_IMPORT_COREML_DEFAULTS_H

#include "dialect/Import/CoreML/Schema.pb.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mps::coreml {

using Features = google::protobuf::RepeatedPtrField<FeatureProto>;

const Features &getInputFeatures(const ModelProto &model,
                                 llvm::StringRef function);

/// Gives a default to each argument that `features` calls an optional array.
void addDefaults(mlir::FunctionOpInterface function, const Features &features);

} // namespace mps::coreml

#endif // MPS_DIALECT_IMPORT_COREML_DEFAULTS_H
