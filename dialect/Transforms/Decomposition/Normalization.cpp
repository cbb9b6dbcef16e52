#include "dialect/IR/NormalizationOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

template <typename Op>
static Shape getAxesOf(Op op) {
  return *getReducedAxes(op, op.getAxes(), rankOf(op.getInput()));
}

template <typename Op>
static Term getInverseDeviation(Op op, Term variance) {
  return (variance + op.getEpsilon()).apply("reciprocal_square_root");
}

/// The input, normalised with the op's own mean and variance operands.
template <typename Op>
static Term standardize(GraphBuilder &builder, Op op) {
  return (builder.widen(op.getInput()) - builder.widen(op.getMean())) *
         getInverseDeviation(op, builder.widen(op.getVariance()));
}

template <typename Op>
static Term scaleAndShift(GraphBuilder &builder, Op op, Term y) {
  if (op.getGamma())
    y = y * builder.widen(op.getGamma());
  return op.getBeta() ? y + builder.widen(op.getBeta()) : y;
}

/// Statistics that are null are computed over the op's axes.
template <typename Op>
static Term normalizeOverAxes(GraphBuilder &builder, Op op, Value mean,
                              Value variance) {
  Shape axes = getAxesOf(op);
  Term x = builder.widen(op.getInput());
  Term center = mean ? builder.widen(mean) : x.mean(axes);
  Term spread = variance ? builder.widen(variance)
                         : (x - center).apply("square").mean(axes);
  return scaleAndShift(builder, op,
                       (x - center) * getInverseDeviation(op, spread));
}

static Term decomposeNormalization(GraphBuilder &builder, NormalizationOp op) {
  return scaleAndShift(builder, op, standardize(builder, op));
}

static Term decomposeLayerNorm(GraphBuilder &builder, LayerNormOp op) {
  return normalizeOverAxes(builder, op, nullptr, nullptr);
}

static Term decomposeInstanceNorm(GraphBuilder &builder, InstanceNormOp op) {
  return normalizeOverAxes(builder, op, op.getMean(), op.getVariance());
}

static Term decomposeGradient(GraphBuilder &builder,
                              NormalizationGradientOp op) {
  Extent count = extentsOf(op).pick(getAxesOf(op)).getProduct();
  Term throughStatistics =
      builder.widen(op.getBetaGradient()) +
      standardize(builder, op) * builder.widen(op.getGammaGradient());
  return builder.widen(op.getGamma()) *
         getInverseDeviation(op, builder.widen(op.getVariance())) *
         (builder.widen(op.getGradient()) - throughStatistics / count);
}

static Term decomposeGammaGradient(GraphBuilder &builder,
                                   NormalizationGammaGradientOp op) {
  return (builder.widen(op.getGradient()) * standardize(builder, op))
      .sum(getAxesOf(op));
}

static Term decomposeBetaGradient(GraphBuilder &builder,
                                  NormalizationBetaGradientOp op) {
  return builder.widen(op.getGradient()).sum(getAxesOf(op));
}

void addNormalizationDecompositions(DecompositionTable &table) {
  table.add(decomposeNormalization);
  table.add(decomposeLayerNorm);
  table.add(decomposeInstanceNorm);
  table.add(decomposeGradient);
  table.add(decomposeGammaGradient);
  table.add(decomposeBetaGradient);
}

} // namespace mps
