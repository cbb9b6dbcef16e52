// Makes constants of the bytes that a model stores.

#ifndef MPS_DIALECT_IMPORT_CONSTANTS_H
#define MPS_DIALECT_IMPORT_CONSTANTS_H

#include "dialect/Import/ImportBuilder.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mps::importer {

struct Bytes {
  llvm::StringRef data;
  /// Keeps the data alive.
  std::shared_ptr<const void> owner;
  /// See Weight::isMapped.
  bool isMapped = false;
  /// See Weight::packedSize.
  std::optional<uint64_t> packedSize;
};

/// The files beside a model, each opened once.
class DataFiles {
public:
  explicit DataFiles(llvm::StringRef folder)
      : folder(folder.empty() ? "." : folder) {}

  /// Without a length, up to the end of the file.
  Bytes read(llvm::StringRef name, uint64_t offset,
             std::optional<uint64_t> length);

private:
  std::string folder;
  llvm::StringMap<std::shared_ptr<llvm::MemoryBuffer>> files;
};

/// Rejects a shape that no constant can have. Errors name `subject`.
mlir::RankedTensorType getConstantType(llvm::ArrayRef<int64_t> shape,
                                       mlir::Type element,
                                       const llvm::Twine &subject);

/// Likewise, but the extents may be dynamic.
mlir::RankedTensorType getCheckedType(llvm::ArrayRef<int64_t> shape,
                                      mlir::Type element,
                                      const llvm::Twine &subject);

/// A bool takes a byte. Elements of 2 or 4 bits are packed, the first lowest.
Term makeConstant(GraphBuilder &builder, mlir::RankedTensorType type,
                  const Bytes &bytes, const llvm::Twine &subject);

} // namespace mps::importer

#endif // MPS_DIALECT_IMPORT_CONSTANTS_H
