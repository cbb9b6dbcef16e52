// The bytes behind a constant's value.

#ifndef MPS_DIALECT_IR_CONSTANTDATA_H
#define MPS_DIALECT_IR_CONSTANTDATA_H

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/ADT/SetVector.h"

namespace mps {

struct ConstantData {
  llvm::ArrayRef<char> bytes;
  /// See Weight::isMapped.
  bool isMapped = false;
};

/// Whether a weight of `type` can have this size. Elements of 2 or 4 bits take
/// a byte each, or are packed with the first in the lowest bits.
bool fitsType(uint64_t byteCount, mlir::ShapedType type);

/// The bytes of a buffer_tensor or dense_resource. Nothing for any other
/// attribute, or if the bytes are missing or do not fit the type.
std::optional<ConstantData> getExternalData(mlir::TypedAttr value);

/// The size of what getExternalData gives. Asking for it is no read.
std::optional<int64_t> getExternalByteCount(mlir::TypedAttr value);

/// While it lives, notes each value whose bytes this thread asks for. That is
/// how the disk cache learns which weights a compiled form depends on.
class ExternalReadLog {
public:
  ExternalReadLog();
  ~ExternalReadLog();
  ExternalReadLog(const ExternalReadLog &) = delete;
  ExternalReadLog &operator=(const ExternalReadLog &) = delete;

  llvm::SetVector<mlir::TypedAttr> values;

private:
  ExternalReadLog *outer;
};

} // namespace mps

#endif // MPS_DIALECT_IR_CONSTANTDATA_H
