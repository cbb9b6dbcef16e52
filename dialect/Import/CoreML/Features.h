// A model's description: its inputs and outputs, as its callers see them.

#ifndef MPS_DIALECT_IMPORT_COREML_FEATURES_H
#define MPS_DIALECT_IMPORT_COREML_FEATURES_H

#include "dialect/Import/CoreML/Schema.pb.h"
#include "dialect/Import/ImportBuilder.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mps::coreml {

using namespace importer;

using Features = google::protobuf::RepeatedPtrField<FeatureProto>;
using NamedTerms = llvm::StringMap<Term>;

/// Rejects a name that is not among `values`.
Term getNamed(const NamedTerms &values, llvm::StringRef name);

/// What the description says of one function.
struct Interface {
  Interface(const ModelProto &model, llvm::StringRef function);

  bool isLabel(const FeatureProto &feature) const;
  /// The tensor that stands for a feature. An image is [1, C, H, W].
  mlir::TensorType getType(const FeatureProto &feature,
                           mlir::Builder &builder) const;

  const Features *inputs, *outputs;
  llvm::StringRef labelName;
};

/// "RGB", "BGR", "gray" or "gray16".
llvm::StringRef getColors(const FeatureProto::Image &image);

/// Reshapes `x` if it has another rank than `type`, and that leaves no choice.
Term fitRank(Term x, mlir::TensorType type);

/// Gives each port of `function` its Feature. `name` is that of the function
/// in the model.
void addFeatures(mlir::FunctionOpInterface function, const ModelProto &model,
                 llvm::StringRef name);

} // namespace mps::coreml

#endif // MPS_DIALECT_IMPORT_COREML_FEATURES_H
