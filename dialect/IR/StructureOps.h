#ifndef MPS_DIALECT_IR_STRUCTUREOPS_H
#define MPS_DIALECT_IR_STRUCTUREOPS_H

#include "dialect/IR/ShapeRules.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#define GET_OP_CLASSES
#include "dialect/IR/StructureOps.h.inc"

namespace mps {

/// True for the result of `variable` or `variable_from_tensor`.
bool isVariable(mlir::Value value);

/// Variables made of one function argument are one variable, the caller's
/// buffer. For those this gives the argument, and for others the variable.
mlir::Value getVariableIdentity(mlir::Value variable);

} // namespace mps

#endif // MPS_DIALECT_IR_STRUCTUREOPS_H
