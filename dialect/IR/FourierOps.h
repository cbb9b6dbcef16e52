#ifndef MPS_DIALECT_IR_FOURIEROPS_H
#define MPS_DIALECT_IR_FOURIEROPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/FourierOps.h.inc"

#endif // MPS_DIALECT_IR_FOURIEROPS_H
