#include "dialect/IR/MatrixOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"
#include "dialect/Transforms/Decomposition/Windows.h"

using namespace mlir;

namespace mps {

static Term decomposeHammingDistance(DecompositionBuilder &builder,
                                     HammingDistanceOp op) {
  auto addAxis = [&](Value operand, int64_t fromBack) {
    Shape shape(shapeOf(operand));
    shape.insert(shape.end() - fromBack, 1);
    return builder.get(operand).reshape(shape);
  };
  return addAxis(op.getLhs(), 1)
      .apply("bitwise_xor", {addAxis(op.getRhs(), 2)})
      .apply("bitwise_popcount")
      .cast(elementTypeOf(op))
      .sum(rankOf(op));
}

/// The row or column of each entry: the last that starts at or before it.
static Term expandStarts(Term starts, int64_t entryCount) {
  Term ones = starts.constant(1).broadcast(starts.getShape());
  return addSlices(ones, 0, starts, entryCount)
             .apply("cumulative_sum", starts.getBuilder().ints(0)) -
         1;
}

static Term decomposeSparseTensor(DecompositionBuilder &builder,
                                  SparseTensorOp op) {
  Type si64 = builder.getIntegerType(64, /*isSigned=*/true);
  Term values = builder.widen(op.getValues());
  Term columns = builder.get(op.getIndex0()).cast(si64);
  Term rows = builder.get(op.getIndex1()).cast(si64);
  if (op.getStorageType() != SparseStorage::COO)
    rows = expandStarts(rows, elementCountOf(values));
  if (op.getStorageType() == SparseStorage::CSC)
    std::swap(rows, columns);
  int64_t height = shapeOf(op)[0];
  int64_t width = shapeOf(op)[1];
  Term isInside =
      (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width);
  return addSlices(values, 0,
                   select(isInside, rows * width + columns, rows.constant(-1)),
                   height * width);
}

void addMatrixDecompositions(DecompositionTable &table) {
  table.add(decomposeHammingDistance);
  table.add(decomposeSparseTensor);
}

} // namespace mps
