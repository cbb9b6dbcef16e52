#include "dialect/IR/LinearAlgebraOps.h"
#include "dialect/Reference/Evaluators.h"

using namespace mlir;

namespace mps {

static Grid evaluateMatmul(const Operands &in, MatmulOp op) {
  const Grid &lhs = in.at(op.getLhs());
  const Grid &rhs = in.at(op.getRhs());
  bool lhsIsTransposed = op.getTransposeLhs();
  bool rhsIsTransposed = op.getTransposeRhs();
  int64_t depth = lhs.getShape().take_back(2)[!lhsIsTransposed];
  int64_t lhsStep = lhsIsTransposed ? lhs.getShape().back() : 1;
  int64_t rhsStep = rhsIsTransposed ? 1 : rhs.getShape().back();
  bool isComplex = isa<ComplexType>(elementTypeOf(op));

  return generate(op, [&](const Index &index) -> Element {
    // Where the row of lhs and the column of rhs start.
    auto getStart = [&](const Grid &matrix, int64_t line, bool isColumn) {
      Index start = index;
      start.end()[-2] = isColumn ? 0 : line;
      start.end()[-1] = isColumn ? line : 0;
      return matrix.getOffset(start);
    };
    int64_t row = getStart(lhs, index.end()[-2], lhsIsTransposed);
    int64_t column = getStart(rhs, index.back(), !rhsIsTransposed);

    if (isComplex) {
      Element sum = 0.0;
      for (int64_t k = 0; k < depth; ++k)
        sum = sum + lhs.atOffset(row + k * lhsStep) *
                        rhs.atOffset(column + k * rhsStep);
      return sum;
    }
    ArrayRef<double> a = lhs.getReals(), b = rhs.getReals();
    double sum = 0;
    for (int64_t k = 0; k < depth; ++k)
      sum += a[row + k * lhsStep] * b[column + k * rhsStep];
    return sum;
  });
}

void addLinearAlgebraEvaluators(EvaluatorTable &table) {
  table.add(evaluateMatmul);
}

} // namespace mps
