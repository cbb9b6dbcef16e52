#ifndef MPS_DIALECT_IR_CONVOLUTIONOPS_H
#define MPS_DIALECT_IR_CONVOLUTIONOPS_H

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/ConvolutionOps.h.inc"

#endif // MPS_DIALECT_IR_CONVOLUTIONOPS_H
