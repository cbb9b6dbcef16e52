// The kinds of Core ML model, and which of them we convert.

#ifndef MPS_DIALECT_IMPORT_COREML_KINDS_H
#define MPS_DIALECT_IMPORT_COREML_KINDS_H

#include "dialect/Import/CoreML/Schema.pb.h"
#include "mlir/IR/MLIRContext.h"
#include "llvm/Support/Error.h"

namespace mps::coreml {

/// None unless the model is a pipeline.
const google::protobuf::RepeatedPtrField<ModelProto> &
getStages(const ModelProto &model);

/// Null unless the model is a neural network.
const NetworkProto *findNetwork(const ModelProto &model);

/// Names a kind of model that we do not convert, or else lists all the ops and
/// types that we lack.
llvm::Error checkSupported(const ModelProto &model, mlir::MLIRContext *context);

} // namespace mps::coreml

#endif // MPS_DIALECT_IMPORT_COREML_KINDS_H
