#include "dialect/IR/NormalizationOps.h"

#define GET_OP_CLASSES
#include "dialect/IR/NormalizationOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerNormalizationOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/NormalizationOps.cpp.inc"
      >();
}

/// The rule of an op whose other float operands broadcast to its input.
static InferredTypes inferNormalized(Operation *op, Value input, Value axes) {
  if (failed(getAxes(op, axes, rankOf(input))))
    return failure();
  for (Value operand : op->getOperands())
    if (operand != axes &&
        (failed(verifySameElementType(op, {input, operand})) ||
         failed(verifyBroadcastsTo(op, extentsOf(operand), extentsOf(input)))))
      return failure();
  return inferred(input.getType());
}

template <typename Op>
static InferredTypes inferInputGradient(Op op) {
  if (failed(verifyShape(op, op.getGradient(), "gradient",
                         extentsOf(op.getInput()))))
    return failure();
  return inferNormalized(op, op.getInput(), op.getAxes());
}

template <typename Op>
static InferredTypes inferParameterGradient(Op op) {
  if (failed(inferInputGradient(op)))
    return failure();
  Extents shape = extentsOf(op.getInput());
  Shape axes = *getAxes(op, op.getAxes(), std::ssize(shape));
  for (int64_t axis : axes)
    shape[axis] = 1;
  return inferred(shape, elementTypeOf(op.getInput()));
}

InferredTypes NormalizationOp::inferResultTypes() {
  if (getParameters().size() > 2)
    return emitOpError("takes at most gamma and beta after the variance");
  if (failed(verifySameElementType(*this, getOperands())))
    return failure();
  return inferBroadcast(*this, elementTypeOf(getInput()));
}

InferredTypes LayerNormOp::inferResultTypes() {
  return inferNormalized(*this, getInput(), getAxes());
}

InferredTypes InstanceNormOp::inferResultTypes() {
  if (getParameters().size() > 4)
    return emitOpError(
        "takes at most gamma, beta, mean and variance after the axes");
  return inferNormalized(*this, getInput(), getAxes());
}

InferredTypes NormalizationGradientOp::inferResultTypes() {
  return inferInputGradient(*this);
}

InferredTypes NormalizationGammaGradientOp::inferResultTypes() {
  return inferParameterGradient(*this);
}

InferredTypes NormalizationBetaGradientOp::inferResultTypes() {
  return inferParameterGradient(*this);
}

} // namespace mps
