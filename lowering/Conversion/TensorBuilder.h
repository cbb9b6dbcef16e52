// Builds Linalg and Tensor ops on static shapes.

#ifndef MPS_LOWERING_CONVERSION_TENSORBUILDER_H
#define MPS_LOWERING_CONVERSION_TENSORBUILDER_H

#include "dialect/IR/ShapeRules.h"
#include "lowering/Conversion/Scalar.h"

namespace mps {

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

  /// Calls a primitive of kernels/ in f32, and rounds its result to the type
  /// of the first input.
  mlir::Value callLibrary(llvm::StringRef name, mlir::ValueRange inputs,
                          llvm::ArrayRef<int64_t> resultShape,
                          llvm::ArrayRef<mlir::NamedAttribute> parameters = {});
  mlir::NamedAttribute getParameter(llvm::StringRef name,
                                    llvm::ArrayRef<int64_t> values);

  // For use inside a body.

  /// The position along `dim`.
  Scalar index(int64_t dim);
  /// An affine function of the position in `rank` dimensions.
  Scalar index(mlir::AffineExpr expr, int64_t rank);
  Scalar extract(mlir::Value tensor, llvm::ArrayRef<Scalar> indices);

private:
  mlir::Value read(mlir::Value input, llvm::ArrayRef<int64_t> shape,
                   llvm::ArrayRef<mlir::AffineExpr> indices);
  std::unique_ptr<mlir::Block> buildBody(mlir::ValueRange tensors, Body body);
};

} // namespace mps

#endif // MPS_LOWERING_CONVERSION_TENSORBUILDER_H
