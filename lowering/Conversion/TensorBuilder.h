// Builds Linalg and Tensor ops on bound shapes.

#ifndef MPS_LOWERING_CONVERSION_TENSORBUILDER_H
#define MPS_LOWERING_CONVERSION_TENSORBUILDER_H

#include "dialect/IR/ShapeRules.h"
#include "lowering/Conversion/Scalar.h"

namespace mps {

/// Any tensor may be empty.
class TensorBuilder : public mlir::ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  /// Computes one element from those of the inputs. Their integers are taken
  /// as signed; Scalar::to says otherwise.
  using Body = llvm::function_ref<Scalar(llvm::ArrayRef<Scalar>)>;

  /// A tensor of `shape` from `inputs`, which are broadcast to it.
  mlir::Value map(const Extents &shape, mlir::ValueRange inputs, Body body);

  /// Likewise, with each input read through its own indexing map.
  mlir::Value map(const Extents &shape, mlir::ValueRange inputs,
                  llvm::ArrayRef<mlir::AffineMap> maps, Body body);

  /// Folds `axes` away, starting from `initial`. The body takes an element
  /// and the running value.
  mlir::Value reduce(mlir::Value input, llvm::ArrayRef<int64_t> axes,
                     mlir::TypedAttr initial, Body body);

  /// A tensor of `shape`, each element of which folds the positions of
  /// `window`, starting from `initial`. The body takes the running values and
  /// gives the next. It reads tensors with `extract`, and `index` counts the
  /// axes of the shape first and then those of the window.
  llvm::SmallVector<mlir::Value> reduceWindow(
      const Extents &shape, const Extents &window,
      llvm::ArrayRef<mlir::TypedAttr> initial,
      llvm::function_ref<llvm::SmallVector<Scalar>(llvm::ArrayRef<Scalar>)>
          body);

  /// A tensor whose elements are not set.
  mlir::Value empty(const Extents &shape, mlir::Type elementType);
  mlir::Value splat(const Extents &shape, mlir::TypedAttr value);
  mlir::Value convertFloats(mlir::Value input, mlir::Type elementType);

  // Views, which move no data unless something needs them in memory.
  mlir::Value reshape(mlir::Value input, const Extents &shape);
  mlir::Value permute(mlir::Value input, llvm::ArrayRef<int64_t> order);
  mlir::Value broadcast(mlir::Value input, const Extents &shape);
  /// Adds leading axes of extent 1.
  mlir::Value raiseRank(mlir::Value input, int64_t rank);
  /// Strides may be negative.
  mlir::Value slice(mlir::Value input, const Extents &starts,
                    const Extents &sizes, llvm::ArrayRef<int64_t> strides);
  mlir::Value slice(mlir::Value input, int64_t axis, const Extent &start,
                    const Extent &size);

  mlir::Value concat(mlir::ValueRange pieces, int64_t axis);

  /// `destination` with `update` written at `starts`, every `strides`.
  mlir::Value insert(mlir::Value update, mlir::Value destination,
                     const Extents &starts, llvm::ArrayRef<int64_t> strides);

  /// Calls one of lowering/Sched/Primitives.td. No operand may be empty.
  mlir::Value callPrimitive(mlir::Attribute primitive, mlir::ValueRange inputs,
                            mlir::Type resultType);

  /// Rounds the f32 result of a primitive to `elementType`.
  mlir::Value finishSums(mlir::Value sums, mlir::Type elementType);

  /// Calls a matmul or a convolution, which sums in f32 and packs its constant
  /// inputs. An empty input gives zeros.
  mlir::Value contract(mlir::Attribute primitive, mlir::Value input,
                       mlir::Value weights, const Extents &resultShape,
                       mlir::Type elementType);

  /// [..., rows, depth] times [..., columns, depth] in their own float type,
  /// with no primitive.
  mlir::Value multiplyPlainly(mlir::Value lhs, mlir::Value rhs,
                              const Extents &resultShape);

  // For use inside a body.

  /// The position along `dim`.
  Scalar index(int64_t dim);
  /// An affine function of the position in `rank` dimensions.
  Scalar index(mlir::AffineExpr expr, int64_t rank);
  /// What stands for `extent` in such a function.
  mlir::AffineExpr getAffineExtent(const Extent &extent);

  /// The indices must lie inside. A tensor with no elements gives 0.
  Scalar extract(mlir::Value tensor, llvm::ArrayRef<Scalar> indices);

private:
  mlir::Value read(mlir::Value input, const Extents &shape,
                   llvm::ArrayRef<mlir::AffineExpr> indices);
  std::unique_ptr<mlir::Block> buildBody(mlir::ValueRange tensors, Body body);
  mlir::OpFoldResult getIndex(const Extent &extent);

  /// What the symbols of affine expressions stand for.
  Extents affineSymbols;
};

/// `shape` as [outer, its extent on `axis`, inner].
Extents foldAround(const Extents &shape, int64_t axis);

} // namespace mps

#endif // MPS_LOWERING_CONVERSION_TENSORBUILDER_H
