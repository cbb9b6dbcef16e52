// A recurrent layer is unrolled. Its steps are alike, so they share kernels and
// packed weights.

#include "dialect/IR/RecurrentLayer.h"
#include "dialect/IR/RecurrentOps.h"
#include "dialect/Transforms/Decomposition/Backpropagation.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

static Term activate(Term x, RNNActivation activation) {
  if (activation == RNNActivation::NONE)
    return x;
  // The slope is undocumented; this is the one of ONNX and Core ML.
  if (activation == RNNActivation::HARD_SIGMOID)
    return hardSigmoid(x, 0.2, 0.5);
  return x.apply(stringifyEnum(activation).lower());
}

static Term project(Term x, Term weight) {
  return matmul(x, weight, /*transposeLhs=*/false, /*transposeRhs=*/true);
}

namespace {

struct StepResult {
  Term state, cell;
  /// In their default order, before and after their activations.
  Terms sums, gates;
};

class Unroller {
public:
  Unroller(GraphBuilder &builder, const RecurrentLayer &layer)
      : builder(builder), layer(layer), steps(shapeOf(layer.input)[0]),
        batch(shapeOf(layer.input)[1]),
        hidden(shapeOf(layer.recurrentWeight).back()) {
    // One tensor may fill two roles, each of which has its own gradient.
    for (Value *operand :
         {&this->layer.input, &this->layer.recurrentWeight,
          &this->layer.inputWeight, &this->layer.bias, &this->layer.initState,
          &this->layer.initCell, &this->layer.mask, &this->layer.peephole,
          &this->layer.secondaryBias})
      if (*operand)
        *operand = builder.widen(*operand).apply("identity");
  }

  /// The states, the cells and the gates of every step.
  Terms runForward();
  Terms runBackward();

private:
  Term getShare(Term all, int64_t direction, ArrayRef<int64_t> shape);
  Term getInitial(Value operand, int64_t direction);
  Terms getGates(Term stored, int64_t axis = 1) const;
  SmallVector<StepResult> runDirection(Term projected, int64_t direction);
  void stepLSTM(StepResult &result, Term sum, Term peephole);
  void stepGRU(StepResult &result, Term input, Term h, ArrayRef<Term> weights,
               Term secondaryBias);

  GraphBuilder &builder;
  RecurrentLayer layer;
  int64_t steps, batch, hidden;
  /// For each direction, where it ends.
  SmallVector<StepResult> lastSteps;
};

} // namespace

/// One direction's part of the last axis, in the given shape.
Term Unroller::getShare(Term all, int64_t direction, ArrayRef<int64_t> shape) {
  return splitEvenly(all, -1, layer.directionCount)[direction].reshape(shape);
}

Term Unroller::getInitial(Value operand, int64_t direction) {
  if (operand)
    return getShare(builder.get(operand), direction, {batch, hidden});
  return builder.get(layer.input).constant(0).broadcast({batch, hidden});
}

Terms Unroller::getGates(Term stored, int64_t axis) const {
  Terms pieces = splitEvenly(stored, axis, layer.gateCount);
  return llvm::map_to_vector(layer.gateOrder,
                             [&](int64_t place) { return pieces[place]; });
}

void Unroller::stepLSTM(StepResult &result, Term sum, Term peephole) {
  result.sums = result.gates = getGates(sum);
  for (auto [i, total, gate] : llvm::enumerate(result.sums, result.gates)) {
    if (peephole)
      total = total + getGates(peephole)[i] * result.cell;
    gate = activate(total, layer.activations[i]);
  }
  result.cell =
      result.gates[1] * result.cell + result.gates[0] * result.gates[2];
  result.state = result.gates[3] * activate(result.cell, layer.activations[4]);
}

void Unroller::stepGRU(StepResult &result, Term input, Term h,
                       ArrayRef<Term> weights, Term secondaryBias) {
  Terms &sums = result.sums = getGates(input);
  auto finishGate = [&](size_t gate, Term recurrent) {
    sums[gate] = sums[gate] + recurrent;
    return activate(sums[gate], layer.activations[gate]);
  };
  Term z = finishGate(0, project(h, weights[0]));
  Term r = finishGate(1, project(h, weights[1]));
  Term carried = project(layer.isResetAfter ? h : h * r, weights[2]);
  if (layer.isResetAfter) {
    sums.push_back(secondaryBias ? carried + secondaryBias : carried);
    carried = sums.back() * r;
  }
  Term o = finishGate(2, carried);
  result.state = layer.flipsZ ? (1 - z) * result.state + z * o
                              : z * result.state + (1 - z) * o;
  result.gates = {z, r, o};
}

SmallVector<StepResult> Unroller::runDirection(Term projected,
                                               int64_t direction) {
  int64_t width = layer.gateCount * hidden;
  auto getFlatShare = [&](Value operand, int64_t rows, int64_t columns) {
    return getShare(builder.get(operand).reshape(elementCountOf(operand)),
                    direction, {rows, columns});
  };
  Term weight = getFlatShare(layer.recurrentWeight, width, hidden);
  Terms inputs = splitEvenly(
      getShare(projected, direction, {steps * batch, width}), 0, steps);
  Terms masks;
  if (layer.mask)
    masks = splitEvenly(
        getShare(builder.get(layer.mask)
                     .broadcast({steps, batch, layer.directionCount * hidden}),
                 direction, {steps * batch, hidden}),
        0, steps);
  Term peephole, secondaryBias;
  if (layer.peephole)
    peephole = getFlatShare(layer.peephole, 1, width);
  if (layer.secondaryBias)
    secondaryBias = getFlatShare(layer.secondaryBias, 1, hidden);
  Terms gateWeights = getGates(weight, 0);

  StepResult result{getInitial(layer.initState, direction),
                    getInitial(layer.initCell, direction)};
  SmallVector<StepResult> results(steps, result);
  bool isBackward =
      layer.directionCount == 2 ? direction == 1 : layer.isReversed;
  for (int64_t step : llvm::seq(steps)) {
    int64_t time = isBackward ? steps - 1 - step : step;
    Term h = layer.mask ? result.state * masks[time] : result.state;
    if (layer.gateCount == 1) {
      result.sums = {inputs[time] + project(h, weight)};
      result.state = activate(result.sums[0], layer.activations[0]);
      result.gates = {result.state};
    } else if (layer.gateCount == 4) {
      stepLSTM(result, inputs[time] + project(h, weight), peephole);
    } else {
      stepGRU(result, inputs[time], h, gateWeights, secondaryBias);
    }
    results[time] = result;
  }
  lastSteps.push_back(result);
  return results;
}

Terms Unroller::runForward() {
  Term projected = builder.get(layer.input)
                       .reshape({steps * batch, shapeOf(layer.input)[2]});
  if (layer.inputWeight)
    projected = project(projected, builder.get(layer.inputWeight));
  if (layer.bias)
    projected = projected + builder.get(layer.bias);

  Terms states, cells, gates;
  for (int64_t direction : llvm::seq(layer.directionCount)) {
    SmallVector<StepResult> results = runDirection(projected, direction);
    auto join = [&](auto get) {
      return steps == 0 ? projected.constant(0).broadcast({0, hidden})
                        : concat(llvm::map_to_vector(results, get), 0);
    };
    states.push_back(join([](const StepResult &step) { return step.state; }));
    if (layer.givesCell)
      cells.push_back(join([](const StepResult &step) { return step.cell; }));
    if (!layer.isTraining)
      continue;
    // Each order is its own inverse.
    Shape saved = layer.gateOrder;
    if (layer.isResetAfter && !layer.savesActivatedGates)
      saved.push_back(layer.gateCount);
    for (int64_t gate : saved)
      gates.push_back(join([&](const StepResult &step) {
        return (layer.savesActivatedGates ? step.gates : step.sums)[gate];
      }));
  }
  Terms outputs;
  for (ArrayRef<Term> pieces : {states, cells, gates})
    if (!pieces.empty())
      outputs.push_back(concat(pieces, 1));
  return outputs;
}

Terms Unroller::runBackward() {
  auto getLastShares = [&](Value operand) {
    return operand ? splitEvenly(builder.widen(operand).reshape(
                                     {batch, layer.directionCount * hidden}),
                                 1, layer.directionCount)
                   : Terms();
  };
  Terms stateGradients = getLastShares(layer.stateGradient);
  Terms cellGradients = getLastShares(layer.cellGradient);
  Term gradient = builder.widen(layer.gradient)
                      .reshape({steps * batch, layer.directionCount * hidden});

  Backpropagation backward(builder);
  backward.accumulate(runForward().front(), gradient);
  for (auto [last, share] : llvm::zip(lastSteps, stateGradients))
    backward.accumulate(last.state, share);
  for (auto [last, share] : llvm::zip(lastSteps, cellGradients))
    backward.accumulate(last.cell, share);
  backward.run();
  return llvm::map_to_vector(layer.getDifferentiated(), [&](Value operand) {
    return backward.getGradient(operand);
  });
}

template <typename Op>
static Terms decomposeLayer(GraphBuilder &builder, Op op) {
  RecurrentLayer layer = RecurrentLayer::of(op);
  Unroller unroller(builder, layer);
  return layer.gradient ? unroller.runBackward() : unroller.runForward();
}

void addRecurrentDecompositions(DecompositionTable &table) {
  table.add(decomposeLayer<SinglegateRNNOp>);
  table.add(decomposeLayer<SinglegateRNNGradientOp>);
  table.add(decomposeLayer<LSTMOp>);
  table.add(decomposeLayer<LSTMGradientOp>);
  table.add(decomposeLayer<GRUOp>);
  table.add(decomposeLayer<GRUGradientOp>);
}

} // namespace mps
