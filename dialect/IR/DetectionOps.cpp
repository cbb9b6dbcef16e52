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
  ArrayRef<int64_t> shape = shapeOf(getBoxes()).drop_back();
  Value classes = getClassIndices();
  if (failed(verifyShape(*this, getScores(), "scores",
                         {shape[0], shape[1], classes ? 1 : any})) ||
      (classes && failed(verifyShape(*this, classes, "class_indices", shape))))
    return failure();
  if (shapeOf(getScores()).back() == 0)
    return emitOpError("needs a score for each box");
  if (shape[1] > INT32_MAX)
    return emitOpError("has more boxes than si32 can number");
  return inferred(shape, getSi32(getContext()));
}

} // namespace mps
