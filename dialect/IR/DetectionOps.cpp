#include "dialect/IR/DetectionOps.h"

#define GET_OP_CLASSES
#include "dialect/IR/DetectionOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerDetectionOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/DetectionOps.cpp.inc"
      >();
}

InferredTypes NonMaximumSuppressionOp::inferResultTypes() {
  constexpr int64_t any = ShapedType::kDynamic;
  if (failed(verifyShape(*this, getBoxes(), "boxes", {any, any, 4})))
    return failure();
  Extents shape = extentsOf(getBoxes()).dropBack();
  Value classes = getClassIndices();
  if (failed(verifyShape(*this, getScores(), "scores",
                         {shape[0], shape[1], classes ? 1 : any})) ||
      (classes && failed(verifyShape(*this, classes, "class_indices", shape))))
    return failure();
  if (Extent count = extentsOf(getScores()).back();
      !count.isUnknown() && !requireAtMost(1, count))
    return emitOpError("needs a score for each box");
  if (!requireAtMost(shape[1], INT32_MAX))
    return emitOpError("has more boxes than si32 can number");
  return inferred(shape, getSi32(getContext()));
}

} // namespace mps
