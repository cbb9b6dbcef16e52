// Files that we wrote keep their results when an op's meaning is corrected.

#ifndef MPS_DIALECT_IR_FORMATREVISION_H
#define MPS_DIALECT_IR_FORMATREVISION_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

namespace mps {

/// On the module of a text, the format revision that it was written in. On any
/// other op, the revision whose meaning that op keeps.
inline constexpr llvm::StringLiteral revisionAttrName = "mps.format_revision";

/// Whether the op means what it did in format revision 1.
inline bool keepsFirstMeaning(mlir::Operation *op) {
  auto revision = op->getAttrOfType<mlir::IntegerAttr>(revisionAttrName);
  return revision && revision.getValue().isOne();
}

} // namespace mps

#endif // MPS_DIALECT_IR_FORMATREVISION_H
