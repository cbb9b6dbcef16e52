#ifndef MPS_DIALECT_IR_QUANTIZATIONOPS_H
#define MPS_DIALECT_IR_QUANTIZATIONOPS_H

#include "dialect/IR/ShapeRules.h"

namespace mps {

/// How many entries a scale of the shape `parameter` has along each axis of the
/// input.
Extents getBlockCounts(const Extents &parameter, int64_t rank, int64_t axis);

InferredTypes inferQuantization(mlir::Operation *op, int64_t axis,
                                std::optional<mlir::Type> type);

/// Whether `op` dequantises in a way so regular that a kernel could read its
/// codes. The compiler does not expand such an op. Its shapes must be bound.
bool hasPlainCodes(mlir::Operation *op);

} // namespace mps

#define GET_OP_CLASSES
#include "dialect/IR/QuantizationOps.h.inc"

#endif // MPS_DIALECT_IR_QUANTIZATIONOPS_H
