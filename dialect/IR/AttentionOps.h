#ifndef MPS_DIALECT_IR_ATTENTIONOPS_H
#define MPS_DIALECT_IR_ATTENTIONOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/AttentionOps.h.inc"

#endif // MPS_DIALECT_IR_ATTENTIONOPS_H
