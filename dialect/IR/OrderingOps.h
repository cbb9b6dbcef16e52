#ifndef MPS_DIALECT_IR_ORDERINGOPS_H
#define MPS_DIALECT_IR_ORDERINGOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/OrderingOps.h.inc"

#endif // MPS_DIALECT_IR_ORDERINGOPS_H
