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
static Extent getReach(PaddingMode mode, const Extent &extent) {
  if (extent.isUnknown())
    return maxElementCount;
  switch (mode) {
  case PaddingMode::REFLECT:
    return maxOf(extent - 1, 0);
  case PaddingMode::SYMMETRIC:
    return extent;
  case PaddingMode::CLAMP_TO_EDGE:
    return minOf(extent, 1) * maxElementCount;
  default:
    return maxElementCount;
  }
}

template <typename Op>
static FailureOr<Extents> getPaddedShape(Op op) {
  PaddingMode mode = op.getPaddingMode();
  if (mode == PaddingMode::PERIODIC || mode == PaddingMode::ANTI_PERIODIC)
    return op.emitOpError() << "does not take the mode " << stringifyEnum(mode);
  Extents shape = extentsOf(op.getInput());
  for (Value side : {op.getBefore(), op.getAfter()}) {
    if (failed(verifyShape(op, side, "the amounts", {std::ssize(shape)})))
      return failure();
    for (auto [padded, extent, amount] :
         llvm::zip(shape, extentsOf(op.getInput()), getKnownInts(side))) {
      if (!requireAtMost(0, amount) ||
          !requireAtMost(amount, getReach(mode, extent)))
        return op.emitOpError()
               << "cannot pad an extent of " << formatShape({extent}) << " by "
               << amount.str() << " in the mode " << stringifyEnum(mode);
      padded = addExtents(padded, amount);
    }
  }
  return shape;
}

InferredTypes PadOp::inferResultTypes() {
  FailureOr<Extents> shape = getPaddedShape(*this);
  if (failed(shape) ||
      failed(verifyScalar(*this, getConstant(), "the constant")) ||
      failed(verifySameElementType(*this,
                                   presentValues({getInput(), getConstant()}))))
    return failure();
  return inferred(*shape, elementTypeOf(getInput()));
}

InferredTypes PadGradientOp::inferResultTypes() {
  FailureOr<Extents> shape = getPaddedShape(*this);
  if (failed(shape) ||
      failed(verifyShape(*this, getGradient(), "the gradient", *shape)))
    return failure();
  return inferred(extentsOf(getInput()), elementTypeOf(getGradient()));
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
