#include "dialect/IR/MatrixOps.h"
#include "lowering/Conversion/Lowerings.h"
#include "lowering/Sched/Ops.h"

using namespace mlir;

namespace mps {

static Value lowerInverse(LoweringBuilder &builder, MatrixInverseOp op) {
  Extent order = extentsOf(op).back();
  Extents folded = {extentsOf(op).dropBack(2).getProduct(), order, order};
  Value input = builder.reshape(builder.get(op.getInput()), folded);
  input = builder.convertFloats(input, builder.getF32Type());
  Value inverse = builder.callPrimitive(builder.getAttr<sched::InverseAttr>(),
                                        input, input.getType());
  return builder.reshape(builder.convertFloats(inverse, elementTypeOf(op)),
                         extentsOf(op));
}

void addMatrixLowerings(LoweringTable &table) { table.add(lowerInverse); }

} // namespace mps
