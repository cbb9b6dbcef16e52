#include "dialect/IR/AttentionOps.h"
#include "dialect/Reference/Evaluators.h"

using namespace mlir;

namespace mps {

/// `index` with other positions on its last two axes, and the head that serves
/// its own.
static Index locate(Index index, int64_t groupSize, int64_t row,
                    int64_t column) {
  if (groupSize > 1)
    index.end()[-3] /= groupSize;
  index.end()[-2] = row;
  index.back() = column;
  return index;
}

/// One query's logit for each key.
static std::vector<double> getScores(const Operands &in, SdpaOp op,
                                     const Index &row) {
  const Grid &query = in.at(op.getQuery());
  const Grid &key = in.at(op.getKey());
  int64_t groupSize = op.getGroupSize(op.getKey());
  int64_t i = row.end()[-2];
  std::vector<double> scores;
  for (int64_t j : llvm::seq(key.getShape().end()[-2])) {
    double score = 0;
    for (int64_t f : llvm::seq(key.getShape().back()))
      score += query.at(locate(row, 1, i, f)).real() *
               key.at(locate(row, groupSize, j, f)).real();
    score *= op.getScaleOrDefault();
    if (op.getMask())
      score += in.at(op.getMask()).at(locate(row, 1, i, j)).real();
    scores.push_back(op.getIsCausal() && j > i ? -HUGE_VAL : score);
  }
  return scores;
}

/// A softmax with one more logit in its denominator.
static void normalize(std::vector<double> &scores, double sink) {
  double peak = sink;
  for (double score : scores)
    peak = std::max(peak, score);
  double total = std::exp(sink - peak);
  for (double &score : scores) {
    score = std::exp(score - peak);
    total += score;
  }
  for (double &score : scores)
    score /= total;
}

static Grid evaluateSdpa(const Operands &in, SdpaOp op) {
  const Grid &value = in.at(op.getValue());
  int64_t groupSize = op.getGroupSize(op.getValue());
  std::vector<double> weights;
  return generate(op, [&](const Index &index) {
    // The features of a row come in order, and share its weights.
    if (index.back() == 0) {
      int64_t head = index.size() < 3 ? 0 : index.end()[-3];
      weights = getScores(in, op, index);
      normalize(weights, op.getSinks()
                             ? in.at(op.getSinks()).atOffset(head).real()
                             : -HUGE_VAL);
    }
    double sum = 0;
    for (int64_t j : llvm::seq(std::ssize(weights)))
      sum += weights[j] *
             value.at(locate(index, groupSize, j, index.back())).real();
    return sum;
  });
}

void addAttentionEvaluators(EvaluatorTable &table) { table.add(evaluateSdpa); }

} // namespace mps
