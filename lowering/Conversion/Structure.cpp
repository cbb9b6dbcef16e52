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
  elements = builder.reshape(elements, {sizeOf(elements)});
  return builder.reshape(builder.slice(elements, 0, 0, sizeOf(op)),
                         extentsOf(op));
}

static Value spellFormulas(LoweringBuilder &builder, ConstantOp op) {
  Extents values = getKnownInts(op);
  Value list = builder.map({std::ssize(values)}, {}, [&](ArrayRef<Scalar>) {
    Scalar element = makeScalar(builder, builder.getIndexType(), 0);
    for (auto [i, value] : llvm::enumerate(values)) {
      Scalar own(builder, sched::ExtentOp::create(builder, value));
      element = i == 0 ? own
                       : select(builder.index(0) == static_cast<double>(i), own,
                                element);
    }
    return element.to(elementTypeOf(op));
  });
  return builder.reshape(list, extentsOf(op));
}

static Value lowerConstant(LoweringBuilder &builder, ConstantOp op) {
  if (isa<ExtentsAttr>(op.getValue()))
    return spellFormulas(builder, op);
  Type elementType = getSignless(elementTypeOf(op));
  if (auto splat = dyn_cast<SplatElementsAttr>(op.getValue())) {
    auto bits = DenseElementsAttr::getFromRawBuffer(
        RankedTensorType::get({}, elementType), splat.getRawData());
    return builder.splat(extentsOf(op), bits.getSplatValue<TypedAttr>());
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
