// The bytes behind #mps.buffer_tensor constants.

#ifndef MPS_DIALECT_IR_WEIGHTS_H
#define MPS_DIALECT_IR_WEIGHTS_H

#include "mlir/IR/AsmState.h"
#include "mlir/IR/OpImplementation.h"
#include "llvm/ADT/StringMap.h"

namespace mps {

class MPSDialect;

/// One named weight. Its bytes are little-endian, row-major and of any
/// alignment, with one byte for each i1.
struct Weight {
  llvm::StringRef key;
  /// Absent until a file supplies it.
  std::optional<mlir::AsmResourceBlob> blob;
  /// The bytes are a read-only mapping of a file, so their pages can be
  /// dropped and will come back when touched.
  bool isMapped = false;
  /// Its size in the file, if loading had to unpack it.
  std::optional<uint64_t> packedSize;
};

/// Weights by key. Keys are kept exactly as files spell them, because a
/// package's manifest refers to them.
class WeightStore {
public:
  /// The weight with this key, added without data if it is new.
  Weight &declare(llvm::StringRef key);

  /// Adds a weight under a new key that starts with `prefix`.
  Weight &add(llvm::StringRef prefix, mlir::AsmResourceBlob blob);

private:
  llvm::StringMap<Weight> weights;
};

class WeightHandle
    : public mlir::AsmDialectResourceHandleBase<WeightHandle, Weight,
                                                MPSDialect> {
public:
  using AsmDialectResourceHandleBase::AsmDialectResourceHandleBase;
};

/// Lets MLIR's parsers and printers name weights and carry their bytes.
class WeightResourceInterface : public mlir::OpAsmDialectInterface {
public:
  using OpAsmDialectInterface::OpAsmDialectInterface;

  mlir::FailureOr<mlir::AsmDialectResourceHandle>
  declareResource(llvm::StringRef key) const override;
  std::string
  getResourceKey(const mlir::AsmDialectResourceHandle &handle) const override;
  mlir::LogicalResult
  parseResource(mlir::AsmParsedResourceEntry &entry) const override;
  void
  buildResources(mlir::Operation *op,
                 const llvm::SetVector<mlir::AsmDialectResourceHandle> &used,
                 mlir::AsmResourceBuilder &builder) const override;

private:
  MPSDialect *getMPSDialect() const;
};

} // namespace mps

#endif // MPS_DIALECT_IR_WEIGHTS_H
