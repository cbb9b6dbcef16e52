#include "dialect/IR/TrainingOps.h"
#include "dialect/Reference/Evaluators.h"

using namespace mlir;

namespace mps {

/// -ln softmax(logits).
static Grid getSurprise(const Grid &logits, int64_t axis) {
  Grid surprise(logits.getType());
  Shape rows(logits.getShape());
  rows[axis] = 1;
  forEachIndex(rows, [&](const Index &row) {
    auto forEachInRow = [&](function_ref<void(const Index &)> visit) {
      forEachAlong(logits.getShape(), axis, row, visit);
    };
    Element peak = -HUGE_VAL;
    forEachInRow([&](const Index &i) { peak = maximum(peak, logits.at(i)); });
    double total = 0;
    forEachInRow([&](const Index &i) {
      total += std::exp((logits.at(i) - peak).real());
    });
    forEachInRow([&](const Index &i) {
      surprise.set(i, std::log(total) - (logits.at(i) - peak));
    });
  });
  return surprise;
}

/// What the sum of the rows' losses is divided by.
template <typename Op>
static double getDivisor(Op op, int64_t axis) {
  Shape rows(shapeOf(op.getLogits()));
  rows[axis] = 1;
  return op.getReduction() == LossReduction::MEAN
             ? static_cast<double>(llvm::product_of(rows))
             : 1;
}

static Grid evaluateCrossEntropy(const Operands &in, SoftmaxCrossEntropyOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  const Grid &labels = in.at(op.getLabels());
  Grid surprise = getSurprise(in.at(op.getLogits()), axis);
  Grid sums(op.getType());
  forEachIndex(labels.getShape(), [&](const Index &i) {
    if (labels.at(i).isTrue())
      sums.set(i, sums.at(i) + labels.at(i) * surprise.at(i));
  });
  double divisor = getDivisor(op, axis);
  return generate(op, [&](const Index &i) { return sums.at(i) / divisor; });
}

static Grid evaluateCrossEntropyGradient(const Operands &in,
                                         SoftmaxCrossEntropyGradientOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  const Grid &labels = in.at(op.getLabels());
  Grid surprise = getSurprise(in.at(op.getLogits()), axis);
  Shape rows(shapeOf(op));
  rows[axis] = 1;
  Grid totals(labels.getType().clone(rows));
  forEachIndex(labels.getShape(), [&](const Index &i) {
    totals.set(i, totals.at(i) + labels.at(i));
  });
  double divisor = getDivisor(op, axis);
  return generate(op, [&](const Index &i) {
    double probability = std::exp(-surprise.at(i).real());
    return in.at(op.getGradient()).at(i) / divisor *
           (probability * totals.at(i) - labels.at(i));
  });
}

void addTrainingEvaluators(EvaluatorTable &table) {
  table.add(evaluateCrossEntropy);
  table.add(evaluateCrossEntropyGradient);
}

} // namespace mps
