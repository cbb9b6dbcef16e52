#include "dialect/IR/TrainingOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

static Term decomposeCrossEntropy(GraphBuilder &builder,
                                  SoftmaxCrossEntropyOp op) {
  Term logits = builder.widen(op.getLogits());
  Term labels = builder.widen(op.getLabels());
  int64_t axis = *getAxis(op, op.getAxis(), logits.rank());
  Term shifted = logits - logits.reduce("reduction_max", axis);
  Term surprise =
      shifted.apply("exponent").sum(axis).apply("logarithm") - shifted;
  Term losses =
      select(labels == 0, labels.constant(0), labels * surprise).sum(axis);
  if (op.getReduction() == LossReduction::NONE)
    return losses;
  Shape all = axesBetween(0, logits.rank());
  return op.getReduction() == LossReduction::SUM ? losses.sum(all)
                                                 : losses.mean(all);
}

static Term decomposeCrossEntropyGradient(GraphBuilder &builder,
                                          SoftmaxCrossEntropyGradientOp op) {
  Term labels = builder.widen(op.getLabels());
  int64_t axis = *getAxis(op, op.getAxis(), labels.rank());
  Term gradient = builder.widen(op.getGradient());
  if (op.getReduction() == LossReduction::MEAN) {
    Extents losses = extentsOf(op);
    losses[axis] = 1;
    gradient = gradient / losses.getProduct();
  }
  Term probabilities = builder.widen(op.getLogits()).softmax(axis);
  return gradient * (probabilities * labels.sum(axis) - labels);
}

static Term decomposeDescent(GraphBuilder &builder,
                             StochasticGradientDescentOp op) {
  return builder.widen(op.getValues()) -
         builder.widen(op.getLearningRate()) * builder.widen(op.getGradient());
}

static Terms decomposeAdam(GraphBuilder &builder, AdamOp op) {
  auto average = [&](Value decay, Term old, Term latest) {
    Term beta = builder.widen(decay);
    return beta * old + (1 - beta) * latest;
  };
  Terms state;
  for (Value tensor : op.getState())
    state.push_back(builder.widen(tensor));
  Term gradient = builder.widen(op.getGradient());
  Term momentum = state[1] = average(op.getBeta1(), state[1], gradient);
  Term velocity = state[2] =
      average(op.getBeta2(), state[2], gradient * gradient);
  if (state.size() == 4)
    velocity = state[3] = state[3].apply("maximum", {velocity});

  Term rate = builder.widen(op.getLearningRate());
  if (ValueRange powers = op.getPowers(); !powers.empty())
    rate = rate * (1 - builder.widen(powers[1])).apply("square_root") /
           (1 - builder.widen(powers[0]));
  state[0] = state[0] - rate * momentum /
                            (velocity.apply("square_root") +
                             builder.widen(op.getEpsilon()));
  return state;
}

void addTrainingDecompositions(DecompositionTable &table) {
  table.add(decomposeCrossEntropy);
  table.add(decomposeCrossEntropyGradient);
  table.add(decomposeDescent);
  table.add(decomposeAdam);
}

} // namespace mps
