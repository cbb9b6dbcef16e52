#include "dialect/IR/LinearAlgebraOps.h"
#include "dialect/Reference/Evaluators.h"
#include "dialect/Reference/Products.h"

using namespace mlir;

namespace mps {

/// Where a row or a column starts, in the matrix that the result's `index`
/// reads.
static int64_t getStart(const Grid &matrices, Index index, int64_t line,
                        bool isColumn) {
  index.end()[-2] = isColumn ? 0 : line;
  index.end()[-1] = isColumn ? line : 0;
  return matrices.getOffset(index);
}

/// Transposes each of the matrices.
static std::vector<double> transpose(const Grid &matrices) {
  ArrayRef<double> source = matrices.getReals();
  int64_t height = matrices.getShape().end()[-2],
          width = matrices.getShape().back();
  std::vector<double> result(source.size());
  shareTasks(matrices.size() / width, width, [&](int64_t begin, int64_t end) {
    for (int64_t first = begin; first < end; first += rowsAtOnce)
      for (int64_t column = 0; column < width; ++column)
        for (int64_t row = first; row < std::min(end, first + rowsAtOnce);
             ++row)
          result[(row / height * width + column) * height + row % height] =
              source[row * width + column];
  });
  return result;
}

static Grid evaluateMatmul(const Operands &in, MatmulOp op) {
  const Grid &lhs = in.at(op.getLhs());
  const Grid &rhs = in.at(op.getRhs());
  bool lhsIsTransposed = op.getTransposeLhs();
  bool rhsIsTransposed = op.getTransposeRhs();
  int64_t depth = lhs.getShape().take_back(2)[!lhsIsTransposed];
  int64_t lhsStep = lhsIsTransposed ? lhs.getShape().back() : 1;
  if (isa<ComplexType>(elementTypeOf(op)))
    return generate(op, [&](const Index &index) {
      int64_t row = getStart(lhs, index, index.end()[-2], lhsIsTransposed);
      int64_t column = getStart(rhs, index, index.back(), !rhsIsTransposed);
      Element sum = 0.0;
      for (int64_t k = 0; k < depth; ++k)
        sum = sum + lhs.atOffset(row + k * lhsStep) *
                        rhs.atOffset(
                            column +
                            k * (rhsIsTransposed ? 1 : rhs.getShape().back()));
      return sum;
    });

  Grid result(op.getType());
  if (result.size() == 0 || depth == 0)
    return result;
  std::vector<double> turned =
      rhsIsTransposed ? transpose(rhs) : std::vector<double>();
  const double *right = rhsIsTransposed ? turned.data() : rhs.getReals().data();
  int64_t height = result.getShape().end()[-2],
          columns = result.getShape().back();
  shareTasks(
      result.size() / columns, depth * columns,
      [&](int64_t begin, int64_t end) {
        for (int64_t row = begin; row < end;) {
          Index index = getIndexAt(result.getShape(), row * columns);
          SmallVector<FactorRow, rowsAtOnce> rows;
          do {
            rows.push_back({&lhs.getReals()[getStart(lhs, index, row % height,
                                                     lhsIsTransposed)],
                            &result.getWritableReals()[row * columns]});
            ++row;
          } while (row < end && row % height != 0 && rows.size() < rowsAtOnce);
          addProducts(rows, lhsStep, right + getStart(rhs, index, 0, true),
                      depth, columns);
        }
      });
  return result;
}

void addLinearAlgebraEvaluators(EvaluatorTable &table) {
  table.add(evaluateMatmul);
}

} // namespace mps
