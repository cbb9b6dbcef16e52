#include "dialect/IR/AttentionOps.h"

#define GET_OP_CLASSES
#include "dialect/IR/AttentionOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerAttentionOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/AttentionOps.cpp.inc"
      >();
}

static int64_t getHeadCount(ArrayRef<int64_t> shape) {
  return shape.size() < 3 ? 1 : shape.end()[-3];
}

double SdpaOp::getScaleOrDefault() {
  if (std::optional<double> scale = getScale())
    return *scale;
  return 1 / std::sqrt(std::max<int64_t>(shapeOf(getQuery()).back(), 1));
}

int64_t SdpaOp::getGroupSize(Value keysOrValues) {
  int64_t queryHeads = getHeadCount(shapeOf(getQuery()));
  int64_t heads = getHeadCount(shapeOf(keysOrValues));
  bool isGrouped = heads > 1 && queryHeads > heads && queryHeads % heads == 0;
  return isGrouped ? queryHeads / heads : 1;
}

/// The leading axes of the scores and of the result.
static FailureOr<Shape> getBatchShape(SdpaOp op) {
  FailureOr<Shape> batch = Shape(shapeOf(op.getQuery()).drop_back(2));
  for (Value operand : {op.getKey(), op.getValue()}) {
    Shape own(shapeOf(operand).drop_back(2));
    if (!own.empty() && own.back() > 1)
      own.back() = ShapedType::isDynamic(getHeadCount(shapeOf(op.getQuery())))
                       ? ShapedType::kDynamic
                       : own.back() * op.getGroupSize(operand);
    batch = broadcastShapes(op, *batch, own);
    if (failed(batch))
      break;
  }
  return batch;
}

InferredTypes SdpaOp::inferResultTypes() {
  int64_t maskCount = std::ssize(getExtras()) - (getHasSinks() ? 1 : 0);
  if (maskCount < 0 || maskCount > 1)
    return emitOpError(
        "takes an optional mask, and then sinks under has_sinks");
  if (getMask() && getIsCausal())
    return emitOpError("cannot have both a mask and is_causal");
  ArrayRef<int64_t> query = shapeOf(getQuery());
  ArrayRef<int64_t> key = shapeOf(getKey());
  ArrayRef<int64_t> value = shapeOf(getValue());
  if (std::min({query.size(), key.size(), value.size()}) < 2 ||
      !areCompatible(query.back(), key.back()) ||
      !areCompatible(key.end()[-2], value.end()[-2]))
    return emitOpError() << "cannot match queries " << formatShape(query)
                         << ", keys " << formatShape(key) << " and values "
                         << formatShape(value);
  FailureOr<Shape> shape = getBatchShape(*this);
  if (failed(shape) || failed(verifySameElementType(*this, getOperands())))
    return failure();

  shape->append({query.end()[-2], key.end()[-2]});
  if (!fitsElementLimit(*shape))
    return emitOpError() << "has scores " << formatShape(*shape)
                         << ", which exceed the limit of 2^48 elements";
  if ((getMask() &&
       failed(verifyBroadcastsTo(*this, shapeOf(getMask()), *shape))) ||
      (getSinks() &&
       failed(verifyShape(*this, getSinks(), "sinks", getHeadCount(*shape)))))
    return failure();
  shape->back() = value.back();
  return inferred(*shape, elementTypeOf(getQuery()));
}

} // namespace mps
