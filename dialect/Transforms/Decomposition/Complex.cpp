#include "dialect/IR/ComplexOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

static Term decomposeToPlanar(GraphBuilder &builder, ComplexToPlanarOp op) {
  Term z = builder.get(op.getInput());
  if (!isa<ComplexType>(z.type()))
    return z;
  return concat({z.apply("real_part"), z.apply("imaginary_part")},
                z.rank() - 1);
}

void addComplexDecompositions(DecompositionTable &table) {
  table.add(decomposeToPlanar);
}

} // namespace mps
