// How the location of an op names the layer of the source model that it is part
// of.

#ifndef MPS_DIALECT_SUPPORT_LAYERS_H
#define MPS_DIALECT_SUPPORT_LAYERS_H

#include "mlir/IR/Builders.h"

namespace mps {

/// `kind` is the source's own word for the op, such as "linear" or "Gemm".
inline mlir::Location getLayerLocation(mlir::Builder &builder,
                                       llvm::StringRef name,
                                       llvm::StringRef kind) {
  return mlir::NameLoc::get(builder.getStringAttr(name),
                            mlir::NameLoc::get(builder.getStringAttr(kind)));
}

/// Empty unless `loc` is such a location.
inline llvm::StringRef getLayerKind(mlir::Location loc) {
  auto name = llvm::dyn_cast<mlir::NameLoc>(loc);
  auto kind =
      name ? llvm::dyn_cast<mlir::NameLoc>(name.getChildLoc()) : nullptr;
  return kind ? kind.getName().getValue() : "";
}

} // namespace mps

#endif // MPS_DIALECT_SUPPORT_LAYERS_H
