#ifndef MPS_DIALECT_IMPORT_ONNX_MODELFILE_H
#define MPS_DIALECT_IMPORT_ONNX_MODELFILE_H

#include "dialect/Import/Onnx/Schema.pb.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mps::onnx {

/// A parsed model. Protobuf would copy the raw data of the main graph's
/// initialisers, which are nearly all of a file, so those are left where they
/// lie.
struct ModelFile {
  static llvm::Expected<std::shared_ptr<const ModelFile>>
  parse(std::unique_ptr<llvm::MemoryBuffer> buffer);

  std::unique_ptr<llvm::MemoryBuffer> buffer;
  ModelProto model;
  llvm::DenseMap<const TensorProto *, llvm::StringRef> rawData;
};

} // namespace mps::onnx

#endif // MPS_DIALECT_IMPORT_ONNX_MODELFILE_H
