#ifndef MPS_DIALECT_IR_TRAININGOPS_H
#define MPS_DIALECT_IR_TRAININGOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/TrainingOps.h.inc"

#endif // MPS_DIALECT_IR_TRAININGOPS_H
