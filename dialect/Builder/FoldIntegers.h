// Evaluates the small integer tensors that shapes and axes are made of.

#ifndef MPS_DIALECT_BUILDER_FOLDINTEGERS_H
#define MPS_DIALECT_BUILDER_FOLDINTEGERS_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

namespace mps {

/// True for a static integer tensor that is small enough to fold.
bool isFoldableType(mlir::Type type);

/// A constant of a foldable type from its little-endian bytes.
mlir::DenseElementsAttr readIntegers(mlir::ShapedType type,
                                     llvm::ArrayRef<char> bytes);

/// True if `op` folds whenever its operands are small integer constants and its
/// results are small integers.
bool canFold(mlir::Operation *op);

/// The results of `op`, whose types are final, or nothing if it does not fold.
llvm::SmallVector<mlir::DenseElementsAttr> foldIntegers(mlir::Operation *op);

} // namespace mps

#endif // MPS_DIALECT_BUILDER_FOLDINTEGERS_H
