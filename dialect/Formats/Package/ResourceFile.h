#ifndef MPS_DIALECT_FORMATS_PACKAGE_RESOURCEFILE_H
#define MPS_DIALECT_FORMATS_PACKAGE_RESOURCEFILE_H

#include "dialect/Formats/Package/Manifest.h"
#include "mlir/IR/AsmState.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mps {

/// The resources.bin of a package, which holds its weights.
class ResourceFile {
public:
  /// Opens the one in `folder`, where the manifest must be too.
  static llvm::Expected<ResourceFile> open(llvm::StringRef folder);

  /// The bytes of a weight, of any alignment. They keep the file alive.
  llvm::Expected<mlir::AsmResourceBlob> getWeight(llvm::StringRef key) const;

  bool isMapped() const {
    return file->getBufferKind() == llvm::MemoryBuffer::MemoryBuffer_MMap;
  }

private:
  std::shared_ptr<llvm::MemoryBuffer> file;
  llvm::StringMap<uint64_t> offsets;
};

} // namespace mps

#endif // MPS_DIALECT_FORMATS_PACKAGE_RESOURCEFILE_H
