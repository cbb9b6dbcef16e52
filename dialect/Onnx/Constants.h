// ONNX's element types, and the tensors that a model stores.

#ifndef MPS_DIALECT_ONNX_CONSTANTS_H
#define MPS_DIALECT_ONNX_CONSTANTS_H

#include "dialect/Onnx/Schema.pb.h"
#include "dialect/Onnx/Tensor.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mps::onnx {

/// Null for a type that we do not convert.
mlir::Type findElementType(int64_t code, mlir::Builder &builder);
/// Refuses such a type.
mlir::Type getElementType(int64_t code, mlir::Builder &builder);
std::string getTypeName(int64_t code);

class ConstantReader {
public:
  /// External data is looked for in `folder`. Weights keep `model` alive.
  ConstantReader(Emitter &emitter, std::shared_ptr<const ModelProto> model,
                 llvm::StringRef folder)
      : emitter(emitter), model(std::move(model)), folder(folder) {}

  Tensor read(const TensorProto &tensor);

private:
  struct Bytes {
    llvm::StringRef data;
    std::shared_ptr<const void> owner;
    bool isMapped = false;
  };

  Bytes getBytes(const TensorProto &tensor, mlir::Type elementType);
  Bytes mapExternal(const TensorProto &tensor);

  Emitter &emitter;
  std::shared_ptr<const ModelProto> model;
  std::string folder;
  llvm::StringMap<std::shared_ptr<llvm::MemoryBuffer>> files;
};

} // namespace mps::onnx

#endif // MPS_DIALECT_ONNX_CONSTANTS_H
