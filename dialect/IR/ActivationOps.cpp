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

InferredTypes SoftmaxOp::inferResultTypes() {
  if (failed(mps::getAxis(*this, getAxis(), rankOf(getInput()))))
    return failure();
  return inferred(getInput().getType());
}

} // namespace mps
