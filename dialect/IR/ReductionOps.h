#ifndef MPS_DIALECT_IR_REDUCTIONOPS_H
#define MPS_DIALECT_IR_REDUCTIONOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/ReductionOps.h.inc"

#endif // MPS_DIALECT_IR_REDUCTIONOPS_H
