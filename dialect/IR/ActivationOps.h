#ifndef MPS_DIALECT_IR_ACTIVATIONOPS_H
#define MPS_DIALECT_IR_ACTIVATIONOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/ActivationOps.h.inc"

#endif // MPS_DIALECT_IR_ACTIVATIONOPS_H
