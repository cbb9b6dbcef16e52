// One description for convolutions of every layout and padding style.

#ifndef MPS_DIALECT_IR_CONVOLUTIONGEOMETRY_H
#define MPS_DIALECT_IR_CONVOLUTIONGEOMETRY_H

#include "dialect/IR/ShapeRules.h"

namespace mps {

/// How a window slides along one spatial axis.
struct WindowAxis {
  int64_t inputExtent = 0, kernelExtent = 0, outputExtent = 0;
  int64_t stride = 1, dilation = 1;
  int64_t padBefore = 0, padAfter = 0;
};

/// A forward convolution. A gradient op has that of the op it differentiates.
struct ConvolutionGeometry {
  /// The data's axes in the order batch..., spatial..., channel.
  Shape dataOrder;
  /// The weights' axes in the order output, input, spatial.... Depthwise
  /// weights have no input axis.
  Shape weightsOrder;
  llvm::SmallVector<WindowAxis> window;
  int64_t groups = 1;
  Shape outputShape;
};

/// For an op with the attributes of conv_2d.
mlir::FailureOr<ConvolutionGeometry>
getConvolutionGeometry(mlir::Operation *op, int64_t spatialRank,
                       llvm::ArrayRef<int64_t> input,
                       llvm::ArrayRef<int64_t> weights);

/// For an op with the attributes of depthwise_conv_3d.
mlir::FailureOr<ConvolutionGeometry>
getDepthwise3DGeometry(mlir::Operation *op, llvm::ArrayRef<int64_t> input,
                       llvm::ArrayRef<int64_t> weights);

} // namespace mps

#endif // MPS_DIALECT_IR_CONVOLUTIONGEOMETRY_H
