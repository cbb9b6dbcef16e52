#include "dialect/IR/ReductionOps.h"

#define GET_OP_CLASSES
#include "dialect/IR/ReductionOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerReductionOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/ReductionOps.cpp.inc"
      >();
}

InferredTypes ReductionMeanOp::inferResultTypes() {
  FailureOr<Shape> axes = getReducedAxes(*this, getAxes(), rankOf(getInput()));
  if (failed(axes))
    return failure();
  Shape shape;
  for (auto [axis, extent] : llvm::enumerate(shapeOf(getInput()))) {
    if (!llvm::is_contained(*axes, axis))
      shape.push_back(extent);
    else if (getKeepDims())
      shape.push_back(1);
  }
  return inferred(shape, elementTypeOf(getInput()));
}

} // namespace mps
