// The sliding window of convolutions, stencils and pooling.

#ifndef MPS_DIALECT_IR_WINDOW_H
#define MPS_DIALECT_IR_WINDOW_H

#include "dialect/IR/ShapeRules.h"

namespace mps {

/// How a window slides along one axis.
struct WindowAxis {
  Extent inputExtent = 0;
  int64_t kernelExtent = 0;
  Extent outputExtent = 0;
  int64_t stride = 1, dilation = 1;
  Extent padBefore = 0, padAfter = 0;

  /// From a window's first cell to its last.
  int64_t getSpan() const { return (kernelExtent - 1) * dilation + 1; }

  /// The input cell under one tap of one window. It may lie outside the input.
  template <typename Position>
  Position getSource(const Position &output, const Position &tap) const {
    return output * stride + tap * dilation - padBefore;
  }

  /// How far the last window reaches past the input; negative if it stops
  /// short.
  Extent getOverhang() const {
    return getSource<Extent>(outputExtent - 1, kernelExtent - 1) + 1 -
           inputExtent;
  }
};

using Window = llvm::SmallVector<WindowAxis>;

/// One field of every axis.
Shape collect(llvm::ArrayRef<WindowAxis> window, int64_t WindowAxis::*field);
Extents collect(llvm::ArrayRef<WindowAxis> window, Extent WindowAxis::*field);

/// The `count` values of a list attribute, from `lowest` to 2^31 - 1. They are
/// all `lowest` if it is absent.
mlir::FailureOr<Shape> getList(mlir::Operation *op, llvm::StringRef name,
                               int64_t count, int64_t lowest);

/// The op's strides, dilations and explicit padding for `count` axes.
mlir::FailureOr<Window> readWindow(mlir::Operation *op, int64_t count);

/// Gives an axis its extents, and the padding that the op's style asks for.
/// `roundsUp` adds a last window that overhangs the padding.
mlir::LogicalResult resolveWindow(mlir::Operation *op, WindowAxis &axis,
                                  const Extent &inputExtent,
                                  int64_t kernelExtent, bool roundsUp = false);

/// Reads and resolves a window over the last axes of `input`.
mlir::FailureOr<Window> getTrailingWindow(mlir::Operation *op,
                                          const Extents &input,
                                          llvm::ArrayRef<int64_t> kernel,
                                          bool roundsUp = false);

/// `input` with its last extents replaced by the counts of windows.
Extents getOutputShape(const Extents &input, llvm::ArrayRef<WindowAxis> window);

/// Checks that all taps of all windows together fit the limits on a tensor.
mlir::LogicalResult verifyTapCount(mlir::Operation *op, const Extents &output,
                                   llvm::ArrayRef<int64_t> kernel);

} // namespace mps

#endif // MPS_DIALECT_IR_WINDOW_H
