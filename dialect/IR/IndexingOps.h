#ifndef MPS_DIALECT_IR_INDEXINGOPS_H
#define MPS_DIALECT_IR_INDEXINGOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/IndexingOps.h.inc"

#endif // MPS_DIALECT_IR_INDEXINGOPS_H
