#ifndef MPS_DIALECT_IR_COMPLEXOPS_H
#define MPS_DIALECT_IR_COMPLEXOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/ComplexOps.h.inc"

#endif // MPS_DIALECT_IR_COMPLEXOPS_H
