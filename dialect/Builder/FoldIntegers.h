// Evaluates the small integer tensors that shapes and axes are made of. The
// reference engine checks this arithmetic, and so must not use it.

#ifndef MPS_DIALECT_BUILDER_FOLDINTEGERS_H
#define MPS_DIALECT_BUILDER_FOLDINTEGERS_H

#include "dialect/IR/Extent.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/MapVector.h"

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
llvm::SmallVector<mlir::TypedAttr> foldIntegers(mlir::Operation *op);

/// Follows each element on its own, since some may be known before the others:
/// a shape such as [?, ?, 12, 64] gives a reshape its static extents.
class IntegerFolder {
public:
  /// A number stands with its sign or zero extended.
  using Element = std::optional<Extent>;
  using Elements = llvm::SmallVector<Element>;

  /// For each result of a valid op its constant, or null. All its operands and
  /// results must be small integer tensors of static shape, but for the operand
  /// of mps.shape.
  llvm::SmallVector<mlir::TypedAttr> fold(mlir::Operation *op);

  /// The element of a small integer tensor at a row-major offset.
  Element lookup(mlir::Value value, int64_t offset) const;

  /// Values must be forgotten when they are erased, since new ones take their
  /// addresses. `rollBack` forgets those that came after a checkpoint.
  size_t getCheckpoint() const { return partlyKnown.size(); }
  void rollBack(size_t checkpoint) {
    while (partlyKnown.size() > checkpoint)
      partlyKnown.pop_back();
  }

private:
  llvm::MapVector<mlir::Value, Elements> partlyKnown;
};

} // namespace mps

#endif // MPS_DIALECT_BUILDER_FOLDINTEGERS_H
