#ifndef MPS_DIALECT_IR_REDUCTIONOPS_H
#define MPS_DIALECT_IR_REDUCTIONOPS_H

#include "dialect/IR/ShapeRules.h"

namespace mps {
InferredTypes inferReduction(mlir::Operation *op, mlir::Value axes,
                             bool keepDims, mlir::Type elementType);
InferredTypes inferArgReduction(mlir::Operation *op, mlir::Value axis,
                                bool keepDims);
} // namespace mps

#define GET_OP_CLASSES
#include "dialect/IR/ReductionOps.h.inc"

#endif // MPS_DIALECT_IR_REDUCTIONOPS_H
