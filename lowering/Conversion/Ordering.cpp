#include "dialect/IR/OrderingOps.h"
#include "lowering/Conversion/Lowerings.h"
#include "lowering/Sched/Ops.h"

using namespace mlir;

namespace mps {

/// A signed integer that orders as the element does, so that one primitive
/// sorts every type.
static Scalar getSortKey(Scalar x) {
  ImplicitLocOpBuilder &builder = x.getBuilder();
  Type i64 = builder.getI64Type();
  if (!x.isFloat())
    return x.isUnsigned() ? x.to(i64) + INT64_MIN : x.to(i64);
  Scalar number = x.to(getWideType(x.getType()));
  unsigned width = getBitWidth(number.getType());
  Scalar size = abs(number).bitcast(builder.getIntegerType(width)).to(i64);
  return select(isNaN(number), size.constant(APInt::getSignedMaxValue(64)),
                select(number < 0, -size, size));
}

static Value lowerArgSort(LoweringBuilder &builder, ArgSortOp op) {
  Value keys = builder.mapOperands(
      extentsOf(op), op.getInput(), [&](ArrayRef<Scalar> x) {
        return op.getDescending() ? -1 - getSortKey(x[0]) : getSortKey(x[0]);
      });
  Extents folded =
      foldAround(extentsOf(op), *getAxis(op, op.getAxis(), rankOf(op)));
  Value order = builder.callPrimitive(
      builder.getAttr<sched::SortAttr>(), builder.reshape(keys, folded),
      getTensorType(folded, builder.getI32Type()));
  return builder.reshape(order, extentsOf(op));
}

void addOrderingLowerings(LoweringTable &table) { table.add(lowerArgSort); }

} // namespace mps
