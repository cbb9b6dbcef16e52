#include "dialect/IR/DetectionOps.h"
#include "lowering/Conversion/Lowerings.h"

using namespace mlir;

namespace mps {

static Value lowerSuppression(LoweringBuilder &builder,
                              NonMaximumSuppressionOp op) {
  Value classes =
      op.getClassIndices()
          ? builder.mapOperands(shapeOf(op), op.getClassIndices(),
                                [&](ArrayRef<Scalar> x) {
                                  return x[0].to(builder.getI64Type());
                                })
          : builder.splat(shapeOf(op), builder.getI64IntegerAttr(0));
  auto getBits = [&](StringRef name, double value) {
    return builder.getParameter(name, llvm::bit_cast<int64_t>(value));
  };
  return builder.callPrimitive(
      "boxes.suppress",
      {builder.get(op.getBoxes()), builder.get(op.getScores()), classes},
      getSignless(op.getType()),
      {getBits("iou_threshold", op.getIouThreshold()),
       getBits("score_threshold", op.getScoreThreshold()),
       builder.getParameter("per_class", op.getPerClass()),
       builder.getParameter("has_centers", op.hasCenters())})[0];
}

void addDetectionLowerings(LoweringTable &table) {
  table.add(lowerSuppression);
}

} // namespace mps
