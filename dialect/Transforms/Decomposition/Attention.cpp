#include "dialect/IR/AttentionOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

/// A product in which each head of `rhs` serves `groupSize` heads of `lhs`.
/// Those are stacked as rows, so that nothing is copied.
static Term multiplyHeads(Term lhs, Term rhs, int64_t groupSize,
                          bool transposeRhs) {
  if (groupSize == 1)
    return matmul(lhs, rhs, /*transposeLhs=*/false, transposeRhs);
  Shape stacked(lhs.shape());
  stacked.end()[-3] /= groupSize;
  stacked.end()[-2] *= groupSize;
  Term product =
      matmul(lhs.reshape(stacked), rhs, /*transposeLhs=*/false, transposeRhs);
  Shape split(product.shape());
  split.end()[-3] *= groupSize;
  split.end()[-2] /= groupSize;
  return product.reshape(split);
}

static Term decomposeSdpa(GraphBuilder &builder, SdpaOp op) {
  Term scores =
      multiplyHeads(builder.widen(op.getQuery()), builder.widen(op.getKey()),
                    op.getGroupSize(op.getKey()), /*transposeRhs=*/true) *
      op.getScaleOrDefault();
  int64_t keyAxis = rankOf(op) - 1;
  int64_t keyCount = scores.shape().back();
  Shape shape(shapeOf(op));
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
    Shape perHead(shape.size(), 1);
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
