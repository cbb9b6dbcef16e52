#include "dialect/IR/ActivationOps.h"

#define GET_OP_CLASSES
#include "dialect/IR/ActivationOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerActivationOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/ActivationOps.cpp.inc"
      >();
}

InferredTypes SoftmaxGradientOp::inferResultTypes() {
  if (failed(mps::getAxis(*this, getAxis(), rankOf(getInput()))) ||
      failed(verifySameElementType(*this, {getGradient(), getInput()})) ||
      failed(verifyShape(*this, getGradient(), "the gradient",
                         extentsOf(getInput()))))
    return failure();
  return inferred(getInput().getType());
}

InferredTypes SoftmaxOp::inferResultTypes() {
  if (failed(mps::getAxis(*this, getAxis(), rankOf(getInput()))))
    return failure();
  return inferred(getInput().getType());
}

} // namespace mps
