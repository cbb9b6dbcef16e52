#ifndef MPS_DIALECT_IR_MATRIXOPS_H
#define MPS_DIALECT_IR_MATRIXOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/MatrixOps.h.inc"

#endif // MPS_DIALECT_IR_MATRIXOPS_H
