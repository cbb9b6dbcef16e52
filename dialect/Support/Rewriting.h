// Changing ops that have not been verified, and may not be registered.

#ifndef MPS_DIALECT_SUPPORT_REWRITING_H
#define MPS_DIALECT_SUPPORT_REWRITING_H

#include "mlir/IR/Builders.h"

namespace mps {

/// The properties and the other attributes of an op, together.
mlir::NamedAttrList getAllAttributes(mlir::Operation *op);

/// Replaces `op` by one of another name that takes over its operands, results,
/// regions and attributes, but not its properties.
mlir::Operation *renameOp(mlir::Operation *op, llvm::StringRef name);

/// Builds an mps op whose one result has the given type. Unlike inference, this
/// never looks at the ops that define the operands.
mlir::Value
createDeclared(mlir::ImplicitLocOpBuilder &builder, llvm::StringRef mnemonic,
               mlir::ValueRange operands, mlir::Type type,
               llvm::ArrayRef<mlir::NamedAttribute> attributes = {});

} // namespace mps

#endif // MPS_DIALECT_SUPPORT_REWRITING_H
