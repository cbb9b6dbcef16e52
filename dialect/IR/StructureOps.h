#ifndef MPS_DIALECT_IR_STRUCTUREOPS_H
#define MPS_DIALECT_IR_STRUCTUREOPS_H

#include "dialect/IR/ShapeRules.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#define GET_OP_CLASSES
#include "dialect/IR/StructureOps.h.inc"

#endif // MPS_DIALECT_IR_STRUCTUREOPS_H
