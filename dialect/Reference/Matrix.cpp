#include "dialect/IR/MatrixOps.h"
#include "dialect/Reference/Evaluators.h"

#include <span>

using namespace mlir;

namespace mps {

using Rows = std::vector<std::vector<double>>;

/// Gauss-Jordan elimination takes [A | I] to [I | inverse], unless A is
/// singular.
static LogicalResult eliminate(Rows &rows) {
  for (size_t k = 0; k < rows.size(); ++k) {
    auto largest = std::ranges::max_element(
        std::span(rows).subspan(k), {},
        [&](const auto &row) { return std::abs(row[k]); });
    std::swap(rows[k], *largest);
    double pivot = rows[k][k];
    if (pivot == 0)
      return failure();
    for (double &entry : rows[k])
      entry /= pivot;
    for (size_t i = 0; i < rows.size(); ++i) {
      double factor = rows[i][k];
      if (i != k)
        for (auto [entry, above] : llvm::zip(rows[i], rows[k]))
          entry -= factor * above;
    }
  }
  return success();
}

static Grid evaluateInverse(const Operands &in, MatrixInverseOp op) {
  ArrayRef<double> input = in.at(op.getInput()).getReals();
  int64_t n = shapeOf(op).back();
  Grid result(op.getType());
  for (int64_t start = 0; start < result.size(); start += n * n) {
    ArrayRef<double> matrix = input.slice(start, n * n);
    Rows rows(n, std::vector<double>(2 * n));
    for (int64_t i : llvm::seq(n)) {
      llvm::copy(matrix.slice(i * n, n), rows[i].begin());
      rows[i][n + i] = 1;
    }
    bool isInvertible =
        llvm::all_of(matrix, [](double x) { return std::isfinite(x); }) &&
        succeeded(eliminate(rows));
    for (int64_t i : llvm::seq(n * n))
      result.setAtOffset(start + i,
                         isInvertible ? rows[i / n][n + i % n] : std::nan(""));
  }
  return result;
}

void addMatrixEvaluators(EvaluatorTable &table) { table.add(evaluateInverse); }

} // namespace mps
