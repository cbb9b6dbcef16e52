#ifndef MPS_DIALECT_IR_PADDINGOPS_H
#define MPS_DIALECT_IR_PADDINGOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/PaddingOps.h.inc"

#endif // MPS_DIALECT_IR_PADDINGOPS_H
