#ifndef MPS_DIALECT_IR_MOVEMENTOPS_H
#define MPS_DIALECT_IR_MOVEMENTOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/MovementOps.h.inc"

#endif // MPS_DIALECT_IR_MOVEMENTOPS_H
