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

InferredTypes CastOp::inferResultTypes() {
  Type type = getResultElementType();
  if (!type.isIntOrFloat())
    return emitOpError() << "cannot cast to " << type;
  return inferred(shapeOf(getInput()), type);
}

} // namespace mps
