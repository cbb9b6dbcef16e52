#ifndef MPS_DIALECT_IR_RANDOMOPS_H
#define MPS_DIALECT_IR_RANDOMOPS_H

#include "dialect/IR/ShapeRules.h"

namespace mps {

inline constexpr int64_t randomStateSize = 7;

InferredTypes inferDraw(mlir::Operation *op, std::optional<mlir::Type> type);

} // namespace mps

#define GET_OP_CLASSES
#include "dialect/IR/RandomOps.h.inc"

#endif // MPS_DIALECT_IR_RANDOMOPS_H
