#ifndef MPS_DIALECT_IR_NORMALIZATIONOPS_H
#define MPS_DIALECT_IR_NORMALIZATIONOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/NormalizationOps.h.inc"

#endif // MPS_DIALECT_IR_NORMALIZATIONOPS_H
