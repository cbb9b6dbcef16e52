#ifndef MPS_DIALECT_IR_CONVOLUTIONOPS_H
#define MPS_DIALECT_IR_CONVOLUTIONOPS_H

#include "dialect/IR/ConvolutionGeometry.h"

namespace mps {

InferredTypes
inferConvolution(mlir::Operation *op,
                 const mlir::FailureOr<ConvolutionGeometry> &geometry);

} // namespace mps

#define GET_OP_CLASSES
#include "dialect/IR/ConvolutionOps.h.inc"

#endif // MPS_DIALECT_IR_CONVOLUTIONOPS_H
