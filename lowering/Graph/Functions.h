// What the passes on whole functions share with each other and the driver.

#ifndef MPS_LOWERING_GRAPH_FUNCTIONS_H
#define MPS_LOWERING_GRAPH_FUNCTIONS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mps {

/// False if the function is a segment as it stands.
bool needsSegments(mlir::FunctionOpInterface function);

/// Whether mps-loop-recurrences would make a loop of `op`.
bool becomesLoop(mlir::Operation *op);

/// Moves the body of an mps.func or func.func into a new, detached func.func.
mlir::func::FuncOp takeAsFunc(mlir::FunctionOpInterface source);

/// On a `variable_from_tensor`: the variable keeps its content between runs.
inline constexpr llvm::StringLiteral persistentAttrName = "mps.persistent";

} // namespace mps

#endif // MPS_LOWERING_GRAPH_FUNCTIONS_H
