#ifndef MPS_DIALECT_IR_RESAMPLINGOPS_H
#define MPS_DIALECT_IR_RESAMPLINGOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/ResamplingOps.h.inc"

#endif // MPS_DIALECT_IR_RESAMPLINGOPS_H
