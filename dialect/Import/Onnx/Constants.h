// ONNX's element types, and the tensors that a model stores.

#ifndef MPS_DIALECT_IMPORT_ONNX_CONSTANTS_H
#define MPS_DIALECT_IMPORT_ONNX_CONSTANTS_H

#include "dialect/Import/Constants.h"
#include "dialect/Import/Onnx/ModelFile.h"

namespace mps::onnx {

using namespace importer;

/// Null for a type that we do not convert.
mlir::Type findElementType(int64_t code, mlir::Builder &builder);
/// Refuses such a type.
mlir::Type getElementType(int64_t code, mlir::Builder &builder);
std::string getTypeName(int64_t code);

class ConstantReader {
public:
  /// External data is looked for in `folder`. Weights keep `file` alive.
  ConstantReader(GraphBuilder &builder, std::shared_ptr<const ModelFile> file,
                 llvm::StringRef folder)
      : builder(builder), file(std::move(file)), files(folder) {}

  Term read(const TensorProto &tensor);

private:
  Bytes getBytes(const TensorProto &tensor, mlir::RankedTensorType type);
  Bytes mapExternal(const TensorProto &tensor, mlir::RankedTensorType type);

  GraphBuilder &builder;
  std::shared_ptr<const ModelFile> file;
  DataFiles files;
};

} // namespace mps::onnx

#endif // MPS_DIALECT_IMPORT_ONNX_CONSTANTS_H
