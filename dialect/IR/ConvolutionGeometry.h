// One description for convolutions and their gradients, of every layout and
// padding style.

#ifndef MPS_DIALECT_IR_CONVOLUTIONGEOMETRY_H
#define MPS_DIALECT_IR_CONVOLUTIONGEOMETRY_H

#include "dialect/IR/Window.h"

namespace mps {

/// The set of attributes that an op has, and the form of its weights.
enum class ConvolutionKind : uint8_t {
  Dense2D,
  Dense3D,
  Depthwise2D,
  Depthwise3D
};

/// The three tensors of a forward convolution. Every op of the family takes two
/// of them, or their gradients, and gives the third.
enum class ConvolutionRole : uint8_t { Input, Weights, Output };

/// A forward convolution. A gradient op has that of the op it differentiates.
struct ConvolutionGeometry {
  /// The op's operands. The one in the role of its result is null.
  mlir::Value input, weights, output;
  Extents inputShape, weightsShape, outputShape;

  /// The data's axes in the order batch..., spatial..., channel.
  Shape dataOrder;
  /// The weights' axes in an order that reshapes to [filter, channel within the
  /// group, spatial...].
  Shape weightsOrder;
  Window window;
  int64_t groups = 1;

  llvm::ArrayRef<int64_t> getSpatialAxes() const {
    return llvm::ArrayRef(dataOrder).drop_back().take_back(window.size());
  }
};

/// Checks an op whose first two operands have the given roles. A third operand
/// gives the shape of its result.
mlir::FailureOr<ConvolutionGeometry>
getConvolutionGeometry(mlir::Operation *op, ConvolutionKind kind,
                       ConvolutionRole first, ConvolutionRole second);

/// Where each of `letters` stands in the name of the op's layout.
mlir::FailureOr<Shape> getLayoutOrder(mlir::Operation *op,
                                      llvm::StringRef attribute,
                                      llvm::StringRef letters, size_t rank);

} // namespace mps

#endif // MPS_DIALECT_IR_CONVOLUTIONGEOMETRY_H
