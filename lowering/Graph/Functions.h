// What the passes on whole functions share with each other and the driver.

#ifndef MPS_LOWERING_GRAPH_FUNCTIONS_H
#define MPS_LOWERING_GRAPH_FUNCTIONS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mps {

/// False if the function is a segment as it stands.
bool needsSegments(mlir::FunctionOpInterface function);

/// False if no shapes can make mps-loop-recurrences find a layer to loop.
bool mayHaveLongRecurrence(mlir::FunctionOpInterface function);

/// Builds an op's replacements before it, or gives none.
using Expansion =
    llvm::function_ref<mlir::FailureOr<llvm::SmallVector<mlir::Value>>(
        mlir::Operation *)>;

/// From the arguments' static shapes, infers those of all else. On the way it
/// folds integers, and offers the other ops to `expand`.
mlir::LogicalResult bindBody(mlir::func::FuncOp function, Expansion expand);

/// Moves the body of an mps.func or func.func into a new, detached func.func.
mlir::func::FuncOp takeAsFunc(mlir::FunctionOpInterface source);

/// On a `variable_from_tensor`: the variable keeps its content between runs.
inline constexpr llvm::StringLiteral persistentAttrName = "mps.persistent";

} // namespace mps

#endif // MPS_LOWERING_GRAPH_FUNCTIONS_H
