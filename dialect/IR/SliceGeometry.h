// What the bounds and masks of a strided slice select.

#ifndef MPS_DIALECT_IR_SLICEGEOMETRY_H
#define MPS_DIALECT_IR_SLICEGEOMETRY_H

#include "dialect/IR/ShapeRules.h"

namespace mps {

/// The elements start, start + stride, ... of one axis.
struct SliceAxis {
  /// Dynamic if it is computed at run time or depends on a dynamic extent.
  Extent start = 0;
  int64_t stride = 1;
  /// Dynamic if either bound is.
  Extent size = 0;
  /// The axis is absent from the slice's shape.
  bool isDropped = false;
};

using SliceGeometry = llvm::SmallVector<SliceAxis>;

struct SliceBounds {
  mlir::Value starts, ends, strides;
  int64_t beginMask = 0, endMask = 0, shrinkMask = 0;

  template <typename SliceOp>
  static SliceBounds of(SliceOp op) {
    return {op.getStarts(),    op.getEnds(),    op.getStrides(),
            op.getBeginMask(), op.getEndMask(), op.getShrinkAxisMask()};
  }
};

/// One entry for each axis of `shape`. The strides must be constant.
mlir::FailureOr<SliceGeometry> getSliceGeometry(mlir::Operation *op,
                                                const Extents &shape,
                                                const SliceBounds &bounds);

/// The sizes of the axes that are not dropped.
Extents getSliceShape(const SliceGeometry &geometry);

} // namespace mps

#endif // MPS_DIALECT_IR_SLICEGEOMETRY_H
