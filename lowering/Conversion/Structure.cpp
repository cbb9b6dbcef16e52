#include "dialect/IR/StructureOps.h"
#include "lowering/Conversion/Lowerings.h"
#include "lowering/Schedule/Ops.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace mps {

static Value lowerConstant(LoweringBuilder &builder, ConstantOp op) {
  Type elementType = getSignless(elementTypeOf(op));
  if (elementCountOf(op) == 0)
    return tensor::EmptyOp::create(builder, shapeOf(op), elementType);
  auto splat = dyn_cast<SplatElementsAttr>(op.getValue());
  if (!splat)
    return sched::WeightOp::create(builder, getSignless(op.getType()),
                                   op.getValue());
  return builder.splat(shapeOf(op),
                       splat.bitcast(elementType).getSplatValue<TypedAttr>());
}

static Value lowerIdentity(LoweringBuilder &builder, IdentityOp op) {
  return builder.get(op.getInput());
}

void addStructureLowerings(LoweringTable &table) {
  table.add(lowerConstant);
  table.add(lowerIdentity);
}

} // namespace mps
