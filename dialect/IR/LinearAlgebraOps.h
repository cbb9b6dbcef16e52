#ifndef MPS_DIALECT_IR_LINEARALGEBRAOPS_H
#define MPS_DIALECT_IR_LINEARALGEBRAOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/LinearAlgebraOps.h.inc"

#endif // MPS_DIALECT_IR_LINEARALGEBRAOPS_H
