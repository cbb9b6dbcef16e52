#include "dialect/IR/LinearAlgebraOps.h"
#include "lowering/Conversion/Lowerings.h"

using namespace mlir;

namespace mps {

static Value lowerMatmul(LoweringBuilder &builder, MatmulOp op) {
  return builder.callLibrary(
      "onednn.matmul",
      {builder.raiseRank(builder.get(op.getLhs()), rankOf(op)),
       builder.raiseRank(builder.get(op.getRhs()), rankOf(op))},
      shapeOf(op),
      {builder.getParameter("transpose_lhs", op.getTransposeLhs()),
       builder.getParameter("transpose_rhs", op.getTransposeRhs())});
}

void addLinearAlgebraLowerings(LoweringTable &table) { table.add(lowerMatmul); }

} // namespace mps
