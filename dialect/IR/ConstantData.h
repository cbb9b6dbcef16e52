// The bytes behind a constant's value.

#ifndef MPS_DIALECT_IR_CONSTANTDATA_H
#define MPS_DIALECT_IR_CONSTANTDATA_H

#include "mlir/IR/BuiltinAttributes.h"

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

} // namespace mps

#endif // MPS_DIALECT_IR_CONSTANTDATA_H
