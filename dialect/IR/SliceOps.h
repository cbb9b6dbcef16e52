#ifndef MPS_DIALECT_IR_SLICEOPS_H
#define MPS_DIALECT_IR_SLICEOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/SliceOps.h.inc"

#endif // MPS_DIALECT_IR_SLICEOPS_H
