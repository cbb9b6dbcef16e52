#ifndef MPS_DIALECT_IR_ELEMENTWISEOPS_H
#define MPS_DIALECT_IR_ELEMENTWISEOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/ElementwiseOps.h.inc"

#endif // MPS_DIALECT_IR_ELEMENTWISEOPS_H
