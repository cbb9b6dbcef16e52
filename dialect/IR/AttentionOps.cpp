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

static Extent getHeadCount(const Extents &shape) {
  return shape.size() < 3 ? Extent(1) : shape.end()[-3];
}

double SdpaOp::getScaleOrDefault() {
  if (std::optional<double> scale = getScale())
    return *scale;
  return 1 / std::sqrt(std::max<int64_t>(extentsOf(getQuery()).back(), 1));
}

Extent SdpaOp::getGroupSize(Value keysOrValues) {
  Extent queryHeads = getHeadCount(extentsOf(getQuery()));
  Extent heads = getHeadCount(extentsOf(keysOrValues));
  if (heads.isUnknown() || queryHeads.isUnknown() ||
      decideAtMost(queryHeads, heads) || decideAtMost(heads, 1))
    return 1;
  Extent size = floorDiv(queryHeads, heads);
  return decideEqual(size * heads, queryHeads) ? size : Extent(1);
}

/// The leading axes of the scores and of the result.
static FailureOr<Extents> getBatchShape(SdpaOp op) {
  FailureOr<Extents> batch = extentsOf(op.getQuery()).dropBack(2);
  for (Value operand : {op.getKey(), op.getValue()}) {
    Extents own = extentsOf(operand).dropBack(2);
    if (!own.empty() && !isProvablyAtMost(own.back(), 1))
      own.back() = getHeadCount(extentsOf(op.getQuery())).isUnknown()
                       ? Extent(ShapedType::kDynamic)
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
  Extents query = extentsOf(getQuery());
  Extents key = extentsOf(getKey());
  Extents value = extentsOf(getValue());
  if (std::min({query.size(), key.size(), value.size()}) < 2 ||
      !areCompatible(query.back(), key.back()) ||
      !areCompatible(key.end()[-2], value.end()[-2]))
    return emitOpError() << "cannot match queries " << formatShape(query)
                         << ", keys " << formatShape(key) << " and values "
                         << formatShape(value);
  FailureOr<Extents> shape = getBatchShape(*this);
  if (failed(shape) || failed(verifySameElementType(*this, getOperands())))
    return failure();

  shape->append({query.end()[-2], key.end()[-2]});
  if (!fitsElementLimit(*shape))
    return emitOpError() << "has scores " << formatShape(*shape)
                         << ", which exceed the limit of 2^48 elements";
  if ((getMask() &&
       failed(verifyBroadcastsTo(*this, extentsOf(getMask()), *shape))) ||
      (getSinks() &&
       failed(verifyShape(*this, getSinks(), "sinks", {getHeadCount(*shape)}))))
    return failure();
  shape->back() = value.back();
  return inferred(*shape, elementTypeOf(getQuery()));
}

} // namespace mps
