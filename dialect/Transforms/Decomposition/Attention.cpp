#include "dialect/IR/AttentionOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

/// A product in which each head of `rhs` serves `groupSize` heads of `lhs`.
/// Those are stacked as rows, so that nothing is copied.
static Term multiplyHeads(Term lhs, Term rhs, const Extent &groupSize,
                          bool transposeRhs) {
  if (groupSize == 1)
    return matmul(lhs, rhs, /*transposeLhs=*/false, transposeRhs);
  Extents stacked = lhs.extents();
  stacked.end()[-3] = floorDiv(stacked.end()[-3], groupSize);
  stacked.end()[-2] *= groupSize;
  Term product =
      matmul(lhs.reshape(stacked), rhs, /*transposeLhs=*/false, transposeRhs);
  Extents split = product.extents();
  split.end()[-3] *= groupSize;
  split.end()[-2] = lhs.extents().end()[-2];
  return product.reshape(split);
}

static Term getScale(GraphBuilder &builder, SdpaOp op) {
  Term one = builder.scalar(1, getWideType(elementTypeOf(op)));
  if (op.getScale())
    return one.constant(*op.getScale());
  // Two roundings, which a depth that only a run knows can match.
  return 1 / one.constantOf(maxOf(extentsOf(op.getQuery()).back(), 1))
                 .apply("square_root");
}

static Term decomposeSdpa(GraphBuilder &builder, SdpaOp op) {
  Term scores =
      multiplyHeads(builder.widen(op.getQuery()), builder.widen(op.getKey()),
                    op.getGroupSize(op.getKey()), /*transposeRhs=*/true) *
      getScale(builder, op);
  int64_t keyAxis = rankOf(op) - 1;
  Extent keyCount = scores.extents().back();
  Extents shape = extentsOf(op);
  shape[keyAxis] = keyCount;
  scores = scores.broadcast(shape);

  if (op.getMask())
    scores = scores + builder.widen(op.getMask());
  if (op.getIsCausal())
    scores = select(builder.positions(shape, keyAxis) <=
                        builder.positions(shape, keyAxis - 1),
                    scores, -infinity);
  if (op.getSinks()) {
    // A sink is one more key, whose value is 0.
    Extents perHead(shape.size(), 1);
    if (keyAxis >= 2)
      perHead[keyAxis - 2] = shape[keyAxis - 2];
    shape[keyAxis] = 1;
    scores =
        concat({scores,
                builder.widen(op.getSinks()).reshape(perHead).broadcast(shape)},
               keyAxis);
  }
  Term weights = scores.softmax(keyAxis).slice(keyAxis, 0, keyCount);
  return multiplyHeads(weights, builder.widen(op.getValue()),
                       op.getGroupSize(op.getValue()), /*transposeRhs=*/false);
}

void addAttentionDecompositions(DecompositionTable &table) {
  table.add(decomposeSdpa);
}

} // namespace mps
