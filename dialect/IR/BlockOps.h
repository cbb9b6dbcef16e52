#ifndef MPS_DIALECT_IR_BLOCKOPS_H
#define MPS_DIALECT_IR_BLOCKOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/BlockOps.h.inc"

namespace mps {

struct BlockGeometry {
  Shape spatialAxes;
  /// An extent for each spatial axis.
  Shape block;
  /// The depth or batch axis.
  int64_t depthAxis = 0;
  bool isPixelShuffle = false;
};

/// For any op of this family.
mlir::FailureOr<BlockGeometry> getBlockGeometry(mlir::Operation *op);

} // namespace mps

#endif // MPS_DIALECT_IR_BLOCKOPS_H
