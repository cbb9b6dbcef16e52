#include "dialect/IR/PaddingOps.h"

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/PaddingOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerPaddingOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/PaddingOps.cpp.inc"
      >();
}

/// The most that `mode` can add on one side.
static int64_t getReach(PaddingMode mode, int64_t extent) {
  if (ShapedType::isDynamic(extent))
    return maxElementCount;
  switch (mode) {
  case PaddingMode::REFLECT:
    return std::max<int64_t>(extent - 1, 0);
  case PaddingMode::SYMMETRIC:
    return extent;
  case PaddingMode::CLAMP_TO_EDGE:
    return extent == 0 ? 0 : maxElementCount;
  default:
    return maxElementCount;
  }
}

template <typename Op>
static FailureOr<Shape> getPaddedShape(Op op) {
  PaddingMode mode = op.getPaddingMode();
  if (mode == PaddingMode::PERIODIC || mode == PaddingMode::ANTI_PERIODIC)
    return op.emitOpError() << "does not take the mode " << stringifyEnum(mode);
  Shape shape(shapeOf(op.getInput()));
  for (Value side : {op.getBefore(), op.getAfter()}) {
    if (failed(verifyShape(op, side, "the amounts", std::ssize(shape))))
      return failure();
    for (auto [padded, extent, amount] :
         llvm::zip(shape, shapeOf(op.getInput()), getConstantInts(side))) {
      if (amount < 0 || amount > getReach(mode, extent))
        return op.emitOpError()
               << "cannot pad an extent of " << formatShape(extent) << " by "
               << amount << " in the mode " << stringifyEnum(mode);
      padded = addExtents(padded, amount);
    }
  }
  return shape;
}

InferredTypes PadOp::inferResultTypes() {
  FailureOr<Shape> shape = getPaddedShape(*this);
  if (failed(shape) ||
      failed(verifyScalar(*this, getConstant(), "the constant")) ||
      failed(verifySameElementType(*this,
                                   presentValues({getInput(), getConstant()}))))
    return failure();
  return inferred(*shape, elementTypeOf(getInput()));
}

InferredTypes PadGradientOp::inferResultTypes() {
  FailureOr<Shape> shape = getPaddedShape(*this);
  if (failed(shape) ||
      failed(verifyShape(*this, getGradient(), "the gradient", *shape)))
    return failure();
  return inferred(shapeOf(getInput()), elementTypeOf(getGradient()));
}

InferredTypes BandPartOp::inferResultTypes() {
  if (rankOf(getInput()) < 2)
    return emitOpError("needs rank 2 or more");
  if (failed(verifyScalar(*this, getLower(), "the lower limit")) ||
      failed(verifyScalar(*this, getUpper(), "the upper limit")))
    return failure();
  return inferred(getInput().getType());
}

} // namespace mps
