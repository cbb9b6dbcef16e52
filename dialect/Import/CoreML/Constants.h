// Core ML's types, and the tensors that a model stores.

#ifndef MPS_DIALECT_IMPORT_COREML_CONSTANTS_H
#define MPS_DIALECT_IMPORT_COREML_CONSTANTS_H

#include "dialect/Import/Constants.h"
#include "dialect/Import/CoreML/Schema.pb.h"

namespace mps::coreml {

using namespace importer;

std::string getTypeName(int64_t code);
std::optional<int32_t> findTypeCode(llvm::StringRef name);
/// 0 for a type that is no integer.
unsigned getIntegerWidth(int64_t code);
/// Null for a type that we do not convert. Integers of 1, 3 and 6 bits, which
/// mps lacks, are held in ui8.
mlir::Type findElementType(int64_t code, mlir::Builder &builder);
/// Refuses a shape that is beyond the dialect's limits.
void checkLimits(llvm::ArrayRef<int64_t> shape);
/// Refuses any type but a tensor of such elements, or a list of those. A list
/// is a tensor with one more axis.
mlir::TensorType getTensorType(const TypeProto &type, mlir::Builder &builder);
/// A string, or a list of labels. They are parameters, never tensors.
bool isSymbolic(const TypeProto &type);

class ConstantReader {
public:
  /// `folder` holds the model's file. Weights keep `model` alive.
  ConstantReader(GraphBuilder &builder, std::shared_ptr<const ModelProto> model,
                 llvm::StringRef folder)
      : builder(builder), model(std::move(model)), files(folder) {}

  Term read(const ValueProto &value);
  /// `data` is part of the model.
  Bytes hold(llvm::StringRef data) const { return {data, model}; }
  /// Takes the bytes of `value` for unsigned numbers of `width` bits.
  Term readPacked(const ValueProto &value, llvm::ArrayRef<int64_t> shape,
                  unsigned width);

private:
  Bytes getBytes(const ValueProto &value, mlir::Type element);
  Bytes readBlob(const ValueProto &value);

  GraphBuilder &builder;
  std::shared_ptr<const ModelProto> model;
  DataFiles files;
  /// Functions that share a part of the weight file share a weight.
  std::map<std::pair<std::string, uint64_t>, mlir::TypedAttr> weights;
};

} // namespace mps::coreml

#endif // MPS_DIALECT_IMPORT_COREML_CONSTANTS_H
