#include "dialect/IR/NormalizationOps.h"
#include "dialect/Reference/Evaluators.h"

using namespace mlir;

namespace mps {

using Formula = function_ref<Element(const Index &)>;

template <typename Op>
static Shape getAxesOf(Op op) {
  return *getReducedAxes(op, op.getAxes(), rankOf(op.getInput()));
}

/// The cells of the input in each reduction.
template <typename Op>
static double countReduced(Op op) {
  double count = 1;
  for (int64_t axis : getAxesOf(op))
    count *= static_cast<double>(shapeOf(op.getInput())[axis]);
  return count;
}

/// Sums a term for each cell of the input over the op's axes, which stay.
template <typename Op>
static Grid sumOverAxes(Op op, Formula term) {
  Shape shape(shapeOf(op.getInput()));
  for (int64_t axis : getAxesOf(op))
    shape[axis] = 1;
  Grid sums(RankedTensorType::get(shape, elementTypeOf(op)));
  forEachIndex(shapeOf(op.getInput()),
               [&](const Index &i) { sums.set(i, sums.at(i) + term(i)); });
  return sums;
}

template <typename Op>
static Grid averageOverAxes(Op op, Formula term) {
  Grid means = sumOverAxes(op, term);
  double count = countReduced(op);
  for (int64_t offset : llvm::seq(means.size()))
    means.setAtOffset(offset, means.atOffset(offset) / count);
  return means;
}

template <typename Op>
static double getDeviation(Op op, Element variance) {
  return std::sqrt(variance.real() + op.getEpsilon());
}

template <typename Op>
static Grid normalize(const Operands &in, Op op, const Grid &mean,
                      const Grid &variance) {
  const Grid &x = in.at(op.getInput());
  return generate(op, [&](const Index &i) {
    Element y = (x.at(i) - mean.at(i)) / getDeviation(op, variance.at(i));
    if (op.getGamma())
      y = y * in.at(op.getGamma()).at(i);
    return op.getBeta() ? y + in.at(op.getBeta()).at(i) : y;
  });
}

/// Statistics that are null are computed over the op's axes.
template <typename Op>
static Grid normalizeOverAxes(const Operands &in, Op op, Value givenMean,
                              Value givenVariance) {
  const Grid &x = in.at(op.getInput());
  Grid mean =
      givenMean ? in.at(givenMean)
                : averageOverAxes(op, [&](const Index &i) { return x.at(i); });
  Grid variance = givenVariance ? in.at(givenVariance)
                                : averageOverAxes(op, [&](const Index &i) {
                                    Element distance = x.at(i) - mean.at(i);
                                    return distance * distance;
                                  });
  return normalize(in, op, mean, variance);
}

static Grid evaluateNormalization(const Operands &in, NormalizationOp op) {
  return normalize(in, op, in.at(op.getMean()), in.at(op.getVariance()));
}

static Grid evaluateLayerNorm(const Operands &in, LayerNormOp op) {
  return normalizeOverAxes(in, op, nullptr, nullptr);
}

static Grid evaluateInstanceNorm(const Operands &in, InstanceNormOp op) {
  return normalizeOverAxes(in, op, op.getMean(), op.getVariance());
}

static Grid evaluateGradient(const Operands &in, NormalizationGradientOp op) {
  double count = countReduced(op);
  return generate(op, [&](const Index &i) {
    auto at = [&](Value operand) { return in.at(operand).at(i); };
    double deviation = getDeviation(op, at(op.getVariance()));
    Element y = (at(op.getInput()) - at(op.getMean())) / deviation;
    Element throughStatistics =
        (at(op.getBetaGradient()) + y * at(op.getGammaGradient())) / count;
    return at(op.getGamma()) / deviation *
           (at(op.getGradient()) - throughStatistics);
  });
}

static Grid evaluateGammaGradient(const Operands &in,
                                  NormalizationGammaGradientOp op) {
  return sumOverAxes(op, [&](const Index &i) {
    auto at = [&](Value operand) { return in.at(operand).at(i); };
    return at(op.getGradient()) * (at(op.getInput()) - at(op.getMean())) /
           getDeviation(op, at(op.getVariance()));
  });
}

static Grid evaluateBetaGradient(const Operands &in,
                                 NormalizationBetaGradientOp op) {
  return sumOverAxes(
      op, [&](const Index &i) { return in.at(op.getGradient()).at(i); });
}

void addNormalizationEvaluators(EvaluatorTable &table) {
  table.add(evaluateNormalization);
  table.add(evaluateLayerNorm);
  table.add(evaluateInstanceNorm);
  table.add(evaluateGradient);
  table.add(evaluateGammaGradient);
  table.add(evaluateBetaGradient);
}

} // namespace mps
