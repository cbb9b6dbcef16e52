// Ops give positions and extents as si32, which must not wrap.

#ifndef MPS_DIALECT_IR_POSITIONS_H
#define MPS_DIALECT_IR_POSITIONS_H

#include "dialect/IR/Symbols.h"
#include "dialect/Support/Errors.h"

namespace mps {

inline mlir::LogicalResult verifyPositionsFit(mlir::Operation *op,
                                              const Extents &extents) {
  for (const Extent &extent : extents)
    if (!requireAtMost(extent, INT32_MAX))
      return emitUnsupported(op)
             << "cannot give positions up to " << extent.str()
             << " as si32; the limit is " << INT32_MAX;
  return mlir::success();
}

} // namespace mps

#endif // MPS_DIALECT_IR_POSITIONS_H
