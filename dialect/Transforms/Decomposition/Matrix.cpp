#include "dialect/IR/MatrixOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"
#include "dialect/Transforms/Decomposition/Windows.h"

using namespace mlir;

namespace mps {

static Term decomposeHammingDistance(GraphBuilder &builder,
                                     HammingDistanceOp op) {
  return builder.get(op.getLhs())
      .unsqueeze(-2)
      .apply("bitwise_xor", builder.get(op.getRhs()).unsqueeze(-3))
      .apply("bitwise_popcount")
      .cast(elementTypeOf(op))
      .sum(rankOf(op));
}

/// The row or column of each entry: the last that starts at or before it.
static Term expandStarts(Term starts, const Extent &entryCount) {
  Term ones = starts.constant(1).broadcast(starts.extents());
  return addSlices(ones, 0, starts, entryCount)
             .apply("cumulative_sum", starts.getBuilder().ints(0)) -
         1;
}

static Term decomposeSparseTensor(GraphBuilder &builder, SparseTensorOp op) {
  Term values = builder.widen(op.getValues());
  Term columns = builder.get(op.getIndex0()).toIndex();
  Term rows = builder.get(op.getIndex1()).toIndex();
  if (op.getStorageType() != SparseStorage::COO)
    rows = expandStarts(rows, sizeOf(values));
  if (op.getStorageType() == SparseStorage::CSC)
    std::swap(rows, columns);
  Extent height = extentsOf(op)[0];
  Extent width = extentsOf(op)[1];
  Term isInside =
      (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width);
  return addSlices(values, 0, select(isInside, rows * width + columns, -1),
                   height * width);
}

void addMatrixDecompositions(DecompositionTable &table) {
  table.add(decomposeHammingDistance);
  table.add(decomposeSparseTensor);
}

} // namespace mps
