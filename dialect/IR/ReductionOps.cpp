#include "dialect/IR/ReductionOps.h"
#include "dialect/IR/Positions.h"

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

static FailureOr<Extents> getReducedShape(Operation *op, Value axesOperand,
                                          bool keepDims) {
  Value input = op->getOperand(0);
  FailureOr<Shape> axes = getReducedAxes(op, axesOperand, rankOf(input));
  if (failed(axes))
    return failure();
  Extents shape;
  for (auto [axis, extent] : llvm::enumerate(extentsOf(input))) {
    if (!llvm::is_contained(*axes, axis))
      shape.push_back(extent);
    else if (keepDims)
      shape.push_back(1);
  }
  return shape;
}

InferredTypes inferReduction(Operation *op, Value axes, bool keepDims,
                             Type elementType) {
  FailureOr<Extents> shape = getReducedShape(op, axes, keepDims);
  if (failed(shape))
    return failure();
  return inferred(*shape, elementType);
}

InferredTypes inferArgReduction(Operation *op, Value axis, bool keepDims) {
  Extents shape = extentsOf(op->getOperand(0));
  FailureOr<int64_t> index = getAxis(op, axis, std::ssize(shape));
  if (failed(index) || failed(verifyPositionsFit(op, {shape[*index]})))
    return failure();
  return inferReduction(op, axis, keepDims, getSi32(op->getContext()));
}

InferredTypes ReductionVarianceOp::inferResultTypes() {
  FailureOr<Extents> kept =
      getReducedShape(*this, getAxes(), /*keepDims=*/true);
  if (failed(kept) ||
      (getMean() &&
       (failed(verifySameElementType(*this, {getInput(), getMean()})) ||
        failed(verifyShape(*this, getMean(), "the mean", *kept)))))
    return failure();
  return inferReduction(*this, getAxes(), getKeepDims(),
                        elementTypeOf(getInput()));
}

} // namespace mps
