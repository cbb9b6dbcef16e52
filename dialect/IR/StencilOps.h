#ifndef MPS_DIALECT_IR_STENCILOPS_H
#define MPS_DIALECT_IR_STENCILOPS_H

#include "dialect/IR/Window.h"

#define GET_OP_CLASSES
#include "dialect/IR/StencilOps.h.inc"

#endif // MPS_DIALECT_IR_STENCILOPS_H
