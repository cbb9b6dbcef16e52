// Reads that may fall beyond the border of a tensor. Both are for use inside a
// body, take a float tensor and give f32, or f64 for one of f64.

#ifndef MPS_LOWERING_CONVERSION_BOUNDARY_H
#define MPS_LOWERING_CONVERSION_BOUNDARY_H

#include "dialect/IR/Window.h"
#include "lowering/Conversion/TensorBuilder.h"

namespace mps {

/// The element at `index`, which may lie any distance outside on `openAxes`.
/// The modes that read nothing there give `fill`, as do all on an empty tensor.
Scalar readBeyond(TensorBuilder &builder, mlir::Value tensor,
                  llvm::SmallVector<Scalar> index,
                  llvm::ArrayRef<int64_t> openAxes, PaddingMode mode,
                  Scalar fill);

/// The cell under one tap of one window. `output` has an entry for each axis of
/// the tensor, and the window covers the last ones. These are expressions in
/// the body's `rank` dimensions.
Scalar readWindowCell(TensorBuilder &builder, mlir::Value tensor,
                      llvm::ArrayRef<WindowAxis> window,
                      llvm::ArrayRef<mlir::AffineExpr> output,
                      llvm::ArrayRef<mlir::AffineExpr> tap, int64_t rank,
                      PaddingMode mode = PaddingMode::ZERO, double fill = 0);

} // namespace mps

#endif // MPS_LOWERING_CONVERSION_BOUNDARY_H
