#include "dialect/IR/IndexingOps.h"
#include "lowering/Conversion/Lowerings.h"

using namespace mlir;

namespace mps {

static Value lowerGatherAlongAxis(LoweringBuilder &builder,
                                  GatherAlongAxisOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  Value input = builder.get(op.getInput());
  return builder.mapOperands(
      shapeOf(op), op.getIndices(), [&](ArrayRef<Scalar> x) {
        SmallVector<Scalar> position;
        for (int64_t dim : llvm::seq(rankOf(op)))
          position.push_back(dim == axis ? x[0].to(builder.getIndexType())
                                         : builder.index(dim));
        return selectLazily(
            isWithin(position[axis], shapeOf(input)[axis]),
            [&] { return builder.extract(input, position); },
            makeScalar(builder, elementTypeOf(input), 0));
      });
}

void addIndexingLowerings(LoweringTable &table) {
  table.add(lowerGatherAlongAxis);
}

} // namespace mps
