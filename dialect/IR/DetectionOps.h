#ifndef MPS_DIALECT_IR_DETECTIONOPS_H
#define MPS_DIALECT_IR_DETECTIONOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/DetectionOps.h.inc"

#endif // MPS_DIALECT_IR_DETECTIONOPS_H
