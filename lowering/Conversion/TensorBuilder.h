// Builds Linalg and Tensor ops on static shapes.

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
  mlir::Value map(llvm::ArrayRef<int64_t> shape, mlir::ValueRange inputs,
                  Body body);

  /// Likewise, with each input read through its own indexing map.
  mlir::Value map(llvm::ArrayRef<int64_t> shape, mlir::ValueRange inputs,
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
      llvm::ArrayRef<int64_t> shape, llvm::ArrayRef<int64_t> window,
      llvm::ArrayRef<mlir::TypedAttr> initial,
      llvm::function_ref<llvm::SmallVector<Scalar>(llvm::ArrayRef<Scalar>)>
          body);

  mlir::Value splat(llvm::ArrayRef<int64_t> shape, mlir::TypedAttr value);
  mlir::Value convertFloats(mlir::Value input, mlir::Type elementType);

  // Views, which move no data unless something needs them in memory.
  mlir::Value reshape(mlir::Value input, llvm::ArrayRef<int64_t> shape);
  mlir::Value permute(mlir::Value input, llvm::ArrayRef<int64_t> order);
  mlir::Value broadcast(mlir::Value input, llvm::ArrayRef<int64_t> shape);
  /// Adds leading axes of extent 1.
  mlir::Value raiseRank(mlir::Value input, int64_t rank);
  /// Strides may be negative.
  mlir::Value slice(mlir::Value input, llvm::ArrayRef<int64_t> starts,
                    llvm::ArrayRef<int64_t> sizes,
                    llvm::ArrayRef<int64_t> strides);
  mlir::Value slice(mlir::Value input, int64_t axis, int64_t start,
                    int64_t size);

  /// `destination` with `update` written at `starts`, every `strides`.
  mlir::Value insert(mlir::Value update, mlir::Value destination,
                     llvm::ArrayRef<int64_t> starts,
                     llvm::ArrayRef<int64_t> strides);

  /// Calls one of lowering/Sched/Primitives.td. No operand may be empty.
  mlir::Value callPrimitive(mlir::Attribute primitive, mlir::ValueRange inputs,
                            mlir::Type resultType);

  /// Rounds the f32 result of a primitive to `elementType`.
  mlir::Value finishSums(mlir::Value sums, mlir::Type elementType);

  /// Calls a matmul or a convolution, which sums in f32 and packs its constant
  /// inputs. An empty input gives zeros.
  mlir::Value contract(mlir::Attribute primitive, mlir::Value input,
                       mlir::Value weights, llvm::ArrayRef<int64_t> resultShape,
                       mlir::Type elementType);

  // For use inside a body.

  /// The position along `dim`.
  Scalar index(int64_t dim);
  /// An affine function of the position in `rank` dimensions.
  Scalar index(mlir::AffineExpr expr, int64_t rank);
  /// The indices must lie inside. A tensor with no elements gives 0.
  Scalar extract(mlir::Value tensor, llvm::ArrayRef<Scalar> indices);

private:
  mlir::Value read(mlir::Value input, llvm::ArrayRef<int64_t> shape,
                   llvm::ArrayRef<mlir::AffineExpr> indices);
  std::unique_ptr<mlir::Block> buildBody(mlir::ValueRange tensors, Body body);
};

/// `shape` as [outer, its extent on `axis`, inner].
Shape foldAround(llvm::ArrayRef<int64_t> shape, int64_t axis);

} // namespace mps

#endif // MPS_LOWERING_CONVERSION_TENSORBUILDER_H
