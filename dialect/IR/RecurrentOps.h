#ifndef MPS_DIALECT_IR_RECURRENTOPS_H
#define MPS_DIALECT_IR_RECURRENTOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/RecurrentOps.h.inc"

#endif // MPS_DIALECT_IR_RECURRENTOPS_H
