#include "dialect/IR/RandomOps.h"

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/RandomOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerRandomOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/RandomOps.cpp.inc"
      >();
}

static LogicalResult verifyScalars(Operation *op, ValueRange values,
                                   StringRef name) {
  return success(llvm::all_of(values, [&](Value value) {
    return succeeded(verifyScalar(op, value, name));
  }));
}

InferredTypes InitRandomPhiloxStateOp::inferResultTypes() {
  if (getNumOperands() != 1 && getNumOperands() != 3)
    return emitOpError("needs a seed, or counter low, counter high and key");
  if (failed(verifyScalars(*this, getSeeds(), "a seed")))
    return failure();
  return inferred({randomStateSize}, getSi32(getContext()));
}

InferredTypes UpdateRandomStateOp::inferResultTypes() {
  if (failed(verifyShape(*this, getState(), "the state", {randomStateSize})) ||
      failed(verifyScalar(*this, getAmount(), "the amount")))
    return failure();
  return inferred({randomStateSize}, getSi32(getContext()));
}

InferredTypes inferDraw(Operation *op, std::optional<Type> type) {
  FailureOr<Extents> shape = getExtents(op, op->getOperand(1));
  if (failed(shape) ||
      failed(
          verifyShape(op, op->getOperand(0), "the state", {randomStateSize})) ||
      failed(verifyScalars(op, op->getOperands().drop_front(2), "a parameter")))
    return failure();
  InferredTypes types = inferredAs(op, *shape, type);
  if (succeeded(types) && op->getNumResults() > 1)
    types->push_back(
        RankedTensorType::get(randomStateSize, getSi32(op->getContext())));
  return types;
}

InferredTypes DropoutOp::inferResultTypes() {
  if (failed(verifyScalar(*this, getRate(), "the rate")))
    return failure();
  return inferred(getInput().getType());
}

} // namespace mps
