#include "dialect/IR/ConstantData.h"
#include "dialect/IR/StructureOps.h"
#include "lowering/Conversion/Lowerings.h"
#include "lowering/Sched/Ops.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace mps {

/// For a weight that has several elements in each byte.
static Value unpack(LoweringBuilder &builder, ConstantOp op,
                    int64_t byteCount) {
  int64_t width = getBitWidth(elementTypeOf(op));
  Value bytes = sched::WeightOp::create(
      builder, RankedTensorType::get({byteCount, 1}, builder.getI8Type()),
      op.getValue());
  Value elements =
      builder.map({byteCount, 8 / width}, bytes, [&](ArrayRef<Scalar> x) {
        return (x[0] >> (builder.index(1) * width).to(x[0].getType()))
            .to(elementTypeOf(op));
      });
  elements = builder.reshape(elements, elementCountOf(elements));
  return builder.reshape(builder.slice(elements, 0, 0, elementCountOf(op)),
                         shapeOf(op));
}

static Value lowerConstant(LoweringBuilder &builder, ConstantOp op) {
  Type elementType = getSignless(elementTypeOf(op));
  if (auto splat = dyn_cast<SplatElementsAttr>(op.getValue())) {
    auto bits = DenseElementsAttr::getFromRawBuffer(
        RankedTensorType::get({}, elementType), splat.getRawData());
    return builder.splat(shapeOf(op), bits.getSplatValue<TypedAttr>());
  }
  std::optional<int64_t> byteCount = getExternalByteCount(op.getValue());
  if (byteCount && *byteCount < elementCountOf(op))
    return unpack(builder, op, *byteCount);
  return sched::WeightOp::create(builder, getSignless(op.getType()),
                                 op.getValue());
}

static Value lowerIdentity(LoweringBuilder &builder, IdentityOp op) {
  return builder.get(op.getInput());
}

void addStructureLowerings(LoweringTable &table) {
  table.add(lowerConstant);
  table.add(lowerIdentity);
}

} // namespace mps
