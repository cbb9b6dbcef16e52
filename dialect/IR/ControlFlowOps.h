#ifndef MPS_DIALECT_IR_CONTROLFLOWOPS_H
#define MPS_DIALECT_IR_CONTROLFLOWOPS_H

#include "dialect/IR/ShapeRules.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#define GET_OP_CLASSES
#include "dialect/IR/ControlFlowOps.h.inc"

namespace mps {

/// Recursion is allowed, but must not exhaust the stack.
inline constexpr unsigned maxCallDepth = 200;

// The checks that the reference engine makes at run time.

/// For a predicate or a loop bound.
mlir::LogicalResult verifyOneElement(mlir::Operation *op, int64_t elementCount);
mlir::FailureOr<uint64_t> getTripCount(mlir::Operation *op, int64_t lower,
                                       int64_t upper, int64_t step);
mlir::LogicalResult verifyCallDepth(mlir::Operation *op, unsigned depth);

} // namespace mps

#endif // MPS_DIALECT_IR_CONTROLFLOWOPS_H
