// Cuts a function into segments that can each be compiled with static shapes.
//
// What remains between them is control flow and variables, which StagedRunner
// carries out on whole tensors. A cut also goes before an op whose shape
// depends on computed data: that data is then an argument of the next segment,
// which is specialised on it.

#ifndef MPS_LOWERING_DRIVER_SEGMENTS_H
#define MPS_LOWERING_DRIVER_SEGMENTS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mps {

/// False if the function is a segment as it stands.
bool needsSegments(mlir::FunctionOpInterface function);

/// A module with copies of `entry` and of the functions that it calls. In
/// those, all computing is left to `func.call`s of segments. A variable is
/// passed to a segment as state, and made only by `variable_from_tensor`.
mlir::OwningOpRef<mlir::ModuleOp>
splitIntoSegments(mlir::FunctionOpInterface entry);

/// Turns a segment's error back into a diagnostic of its kind, and fails.
mlir::LogicalResult emitAgain(mlir::MLIRContext *context, llvm::Error error);

/// On a `variable_from_tensor`: the variable keeps its content between runs.
inline constexpr llvm::StringLiteral persistentAttrName = "mps.persistent";

} // namespace mps

#endif // MPS_LOWERING_DRIVER_SEGMENTS_H
