#include "dialect/IR/ConvolutionOps.h"

#define GET_OP_CLASSES
#include "dialect/IR/ConvolutionOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerConvolutionOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/ConvolutionOps.cpp.inc"
      >();
}

InferredTypes inferConvolution(Operation *op,
                               const FailureOr<ConvolutionGeometry> &geometry) {
  if (failed(geometry))
    return failure();
  return inferred(!geometry->input     ? geometry->inputShape
                  : !geometry->weights ? geometry->weightsShape
                                       : geometry->outputShape,
                  elementTypeOf(op->getOperand(0)));
}

} // namespace mps
