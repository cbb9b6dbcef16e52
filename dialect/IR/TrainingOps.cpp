#include "dialect/IR/TrainingOps.h"

#define GET_OP_CLASSES
#include "dialect/IR/TrainingOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerTrainingOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/TrainingOps.cpp.inc"
      >();
}

template <typename Op>
static FailureOr<Extents> getLossShape(Op op) {
  Extents shape = extentsOf(op.getLogits());
  FailureOr<int64_t> axis = getAxis(op, op.getAxis(), std::ssize(shape));
  if (failed(axis) ||
      failed(verifyShape(op, op.getLabels(), "labels", shape)) ||
      failed(verifySameElementType(op, op.getOperands().drop_back())))
    return failure();
  if (op.getReduction() != LossReduction::NONE)
    return Extents(shape.size(), 1);
  shape[*axis] = 1;
  return shape;
}

InferredTypes SoftmaxCrossEntropyOp::inferResultTypes() {
  FailureOr<Extents> shape = getLossShape(*this);
  if (failed(shape))
    return failure();
  return inferred(*shape, elementTypeOf(getLogits()));
}

InferredTypes SoftmaxCrossEntropyGradientOp::inferResultTypes() {
  FailureOr<Extents> loss = getLossShape(*this);
  if (failed(loss) ||
      failed(verifyBroadcastsTo(*this, extentsOf(getGradient()), *loss)))
    return failure();
  return inferred(getLogits().getType());
}

/// The rule of an optimiser that replaces `state`, whose first is the values.
static InferredTypes inferUpdate(Operation *op, ValueRange state) {
  Extents shape = extentsOf(state.front());
  if (failed(verifySameElementType(op, op->getOperands())))
    return failure();
  for (Value operand : op->getOperands())
    if (failed(verifyBroadcastsTo(op, extentsOf(operand), shape)))
      return failure();
  for (Value tensor : state)
    if (failed(verifyShape(op, tensor, "state", shape)))
      return failure();
  return SmallVector<Type>(state.getTypes());
}

InferredTypes StochasticGradientDescentOp::inferResultTypes() {
  return inferUpdate(*this, {Value(getValues())});
}

InferredTypes AdamOp::inferResultTypes() {
  if (getNumOperands() < 8 || getNumOperands() > 11)
    return emitOpError() << "needs 8 to 11 operands, but has "
                         << getNumOperands();
  return inferUpdate(*this, getState());
}

} // namespace mps
