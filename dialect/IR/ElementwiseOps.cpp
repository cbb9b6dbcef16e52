#include "dialect/IR/ElementwiseOps.h"

#define GET_OP_CLASSES
#include "dialect/IR/ElementwiseOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerElementwiseOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/ElementwiseOps.cpp.inc"
      >();
}

InferredTypes SelectOp::inferResultTypes() {
  if (failed(verifySameElementType(*this, {getTrueValue(), getFalseValue()})))
    return failure();
  return inferBroadcast(*this, elementTypeOf(getTrueValue()));
}

InferredTypes CastOp::inferResultTypes() {
  return inferredAs(*this, extentsOf(getInput()), getResultElementType());
}

} // namespace mps
