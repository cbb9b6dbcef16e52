#include "dialect/IR/DetectionOps.h"
#include "lowering/Conversion/Lowerings.h"
#include "lowering/Sched/Ops.h"

using namespace mlir;

namespace mps {

static Value lowerSuppression(LoweringBuilder &builder,
                              NonMaximumSuppressionOp op) {
  Value classes =
      op.getClassIndices()
          ? builder.mapOperands(extentsOf(op), op.getClassIndices(),
                                [&](ArrayRef<Scalar> x) {
                                  return x[0].to(builder.getI64Type());
                                })
          : builder.splat(extentsOf(op), builder.getI64IntegerAttr(0));
  return builder.callPrimitive(
      builder.getAttr<sched::SuppressionAttr>(
          builder.getF64FloatAttr(op.getIouThreshold()),
          builder.getF64FloatAttr(op.getScoreThreshold()), op.getPerClass(),
          op.hasCenters()),
      {builder.get(op.getBoxes()), builder.get(op.getScores()), classes},
      getSignless(op.getType()));
}

void addDetectionLowerings(LoweringTable &table) {
  table.add(lowerSuppression);
}

} // namespace mps
