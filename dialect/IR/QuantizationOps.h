#ifndef MPS_DIALECT_IR_QUANTIZATIONOPS_H
#define MPS_DIALECT_IR_QUANTIZATIONOPS_H

#include "dialect/IR/ShapeRules.h"

namespace mps {

/// How many entries a scale of the shape `parameter` has along each axis of the
/// input.
Extents getBlockCounts(const Extents &parameter, int64_t rank, int64_t axis);

InferredTypes inferQuantization(mlir::Operation *op, int64_t axis,
                                std::optional<mlir::Type> type);

} // namespace mps

#define GET_OP_CLASSES
#include "dialect/IR/QuantizationOps.h.inc"

#endif // MPS_DIALECT_IR_QUANTIZATIONOPS_H
