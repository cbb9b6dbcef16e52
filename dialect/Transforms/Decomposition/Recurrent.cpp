// A recurrent layer is unrolled, or else made a loop. Both forms compute the
// same step, after one product has projected the inputs of all steps.

#include "dialect/Builder/Failure.h"
#include "dialect/IR/ControlFlowOps.h"
#include "dialect/IR/RecurrentLayer.h"
#include "dialect/IR/RecurrentOps.h"
#include "dialect/IR/StructureOps.h"
#include "dialect/Transforms/Decomposition/Backpropagation.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

/// Unrolling goes through lists with an entry for each step.
static constexpr int64_t maxUnrolledSteps = 1 << 16;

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

/// One direction's share of the operands.
struct Direction {
  bool isBackward;
  /// A row for each step.
  Term inputs, masks;
  Term weight, peephole, secondaryBias;
  Terms gateWeights;
  StepResult initial;
};

class LayerWriter {
public:
  LayerWriter(GraphBuilder &builder, const RecurrentLayer &layer)
      : builder(builder), layer(layer), steps(shapeOf(layer.input)[0]),
        batch(shapeOf(layer.input)[1]),
        hidden(shapeOf(layer.recurrentWeight).back()) {
    for (Value *operand :
         {&this->layer.input, &this->layer.recurrentWeight,
          &this->layer.inputWeight, &this->layer.bias, &this->layer.initState,
          &this->layer.initCell, &this->layer.mask, &this->layer.peephole,
          &this->layer.secondaryBias})
      if (*operand) {
        Term wide = builder.widen(*operand);
        // One tensor may fill two roles, each of which has its own gradient.
        *operand = layer.gradient ? wide.apply("identity") : wide;
      }
  }

  /// The states, the cells and the gates of every step.
  Terms runForward(bool asLoop = false);
  Terms runBackward();

private:
  Term getShare(Term all, int64_t direction, ArrayRef<int64_t> shape);
  Term getInitial(Value operand, int64_t direction);
  Terms getGates(Term stored, int64_t axis = 1) const;
  Direction getDirection(Term projected, int64_t index);
  /// These two give what `getSaved` names, for all the steps.
  Terms unroll(const Direction &direction);
  Terms loop(const Direction &direction);
  Terms getSaved(const StepResult &step) const;
  StepResult takeStep(const Direction &direction, StepResult result, Term input,
                      Term mask);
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
Term LayerWriter::getShare(Term all, int64_t direction,
                           ArrayRef<int64_t> shape) {
  return splitEvenly(all, -1, layer.directionCount)[direction].reshape(shape);
}

Term LayerWriter::getInitial(Value operand, int64_t direction) {
  if (operand)
    return getShare(builder.get(operand), direction, {batch, hidden});
  return builder.get(layer.input).constant(0).broadcast({batch, hidden});
}

Terms LayerWriter::getGates(Term stored, int64_t axis) const {
  Terms pieces = splitEvenly(stored, axis, layer.gateCount);
  return llvm::map_to_vector(layer.gateOrder,
                             [&](int64_t place) { return pieces[place]; });
}

void LayerWriter::stepLSTM(StepResult &result, Term sum, Term peephole) {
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

void LayerWriter::stepGRU(StepResult &result, Term input, Term h,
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

Direction LayerWriter::getDirection(Term projected, int64_t index) {
  int64_t width = layer.gateCount * hidden;
  auto getFlatShare = [&](Value operand, int64_t rows, int64_t columns) {
    return operand
               ? getShare(builder.get(operand).reshape(elementCountOf(operand)),
                          index, {rows, columns})
               : Term();
  };
  Direction direction{
      .isBackward = layer.directionCount == 2 ? index == 1 : layer.isReversed,
      .inputs = getShare(projected, index, {steps, batch, width}),
      .weight = getFlatShare(layer.recurrentWeight, width, hidden),
      .peephole = getFlatShare(layer.peephole, 1, width),
      .secondaryBias = getFlatShare(layer.secondaryBias, 1, hidden),
      .initial = {getInitial(layer.initState, index),
                  getInitial(layer.initCell, index)}};
  direction.gateWeights = getGates(direction.weight, 0);
  if (layer.mask)
    direction.masks =
        getShare(builder.get(layer.mask)
                     .broadcast({steps, batch, layer.directionCount * hidden}),
                 index, {steps, batch, hidden});
  return direction;
}

StepResult LayerWriter::takeStep(const Direction &direction, StepResult result,
                                 Term input, Term mask) {
  Term h = mask ? result.state * mask : result.state;
  if (layer.gateCount == 1) {
    result.sums = {input + project(h, direction.weight)};
    result.state = activate(result.sums[0], layer.activations[0]);
    result.gates = {result.state};
  } else if (layer.gateCount == 4) {
    stepLSTM(result, input + project(h, direction.weight), direction.peephole);
  } else {
    stepGRU(result, input, h, direction.gateWeights, direction.secondaryBias);
  }
  return result;
}

/// The state, then the cell and the gates if the layer gives them.
Terms LayerWriter::getSaved(const StepResult &step) const {
  Terms saved = step.state;
  if (layer.givesCell)
    saved.push_back(step.cell);
  if (!layer.isTraining)
    return saved;
  // Each order is its own inverse.
  for (int64_t gate : layer.gateOrder)
    saved.push_back((layer.savesActivatedGates ? step.gates : step.sums)[gate]);
  if (layer.isResetAfter && !layer.savesActivatedGates)
    saved.push_back(step.sums[layer.gateCount]);
  return saved;
}

Terms LayerWriter::unroll(const Direction &direction) {
  if (steps > maxUnrolledSteps)
    throw BuildFailure{("it has " + Twine(steps) +
                        " steps; the limit of an unrolled layer is " +
                        Twine(maxUnrolledSteps))
                           .str()};
  auto splitSteps = [&](Term rows) {
    return rows ? splitEvenly(rows.reshape({steps * batch, rows.extent(2)}), 0,
                              steps)
                : Terms(steps, Term());
  };
  Terms inputs = splitSteps(direction.inputs);
  Terms masks = splitSteps(direction.masks);
  StepResult result = direction.initial;
  SmallVector<Terms> saved;
  for (int64_t step : llvm::seq(steps)) {
    int64_t time = direction.isBackward ? steps - 1 - step : step;
    result = takeStep(direction, result, inputs[time], masks[time]);
    for (auto [i, value] : llvm::enumerate(getSaved(result))) {
      if (i == saved.size())
        saved.emplace_back(steps, Term());
      saved[i][time] = value;
    }
  }
  lastSteps.push_back(result);
  // Only a gradient comes here without a step, and it needs the states alone.
  if (steps == 0)
    return Terms(1 + layer.givesCell,
                 result.state.constant(0).broadcast({0, hidden}));
  return llvm::map_to_vector(
      saved, [](const Terms &pieces) { return concat(pieces, 0); });
}

/// What is saved goes to variables, which each step updates in place.
Terms LayerWriter::loop(const Direction &direction) {
  auto getCarried = [&](const StepResult &step) {
    return layer.gateCount == 4 ? SmallVector<Value>{step.state, step.cell}
                                : SmallVector<Value>{step.state};
  };
  auto count = [&](int64_t number) {
    return builder.scalar(static_cast<double>(number), builder.getSi64());
  };
  SmallVector<Value> initial = getCarried(direction.initial);
  auto forOp = ForOp::create(builder, TypeRange(ValueRange(initial)), count(0),
                             count(steps), count(1), initial);
  Block *body = builder.createBlock(&forOp.getRegion());
  Term index = builder.get(
      body->addArgument(forOp.getLower().getType(), builder.getLoc()));
  Terms carried;
  for (Value value : initial)
    carried.push_back(
        builder.get(body->addArgument(value.getType(), builder.getLoc())));

  Term time =
      (direction.isBackward ? count(steps - 1) - index : index).reshape({1});
  auto pick = [&](Term rows) {
    return rows ? rows.gather(time, 0).reshape(rows.shape().drop_front())
                : Term();
  };
  StepResult result = takeStep(direction, {carried.front(), carried.back()},
                               pick(direction.inputs), pick(direction.masks));
  Terms variables;
  for (Term saved : getSaved(result)) {
    builder.setInsertionPoint(forOp);
    Term variable = saved.constant(0)
                        .broadcast({steps, batch * hidden})
                        .apply("variable_from_tensor");
    builder.setInsertionPointToEnd(body);
    AssignVariableOp::create(builder, variable,
                             variable.apply("strided_slice_update",
                                            {saved.reshape({1, batch * hidden}),
                                             time, time + 1, builder.ints(1)}));
    variables.push_back(variable);
  }
  YieldOp::create(builder, getCarried(result));
  builder.setInsertionPointAfter(forOp);
  return llvm::map_to_vector(variables, [&](Term variable) {
    return variable.apply("read_variable").reshape({steps * batch, hidden});
  });
}

Terms LayerWriter::runForward(bool asLoop) {
  Term projected = builder.get(layer.input)
                       .reshape({steps * batch, shapeOf(layer.input)[2]});
  if (layer.inputWeight)
    projected = project(projected, builder.get(layer.inputWeight));
  if (layer.bias)
    projected = projected + builder.get(layer.bias);

  Terms states, cells, gates;
  for (int64_t index : llvm::seq(layer.directionCount)) {
    Direction direction = getDirection(projected, index);
    Terms saved = asLoop ? loop(direction) : unroll(direction);
    states.push_back(saved[0]);
    if (layer.givesCell)
      cells.push_back(saved[1]);
    llvm::append_range(gates, llvm::drop_begin(saved, 1 + layer.givesCell));
  }
  Terms outputs;
  for (ArrayRef<Term> pieces : {states, cells, gates})
    if (!pieces.empty())
      outputs.push_back(concat(pieces, 1));
  return outputs;
}

Terms LayerWriter::runBackward() {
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
  LayerWriter writer(builder, layer);
  return layer.gradient ? writer.runBackward() : writer.runForward();
}

template <typename Op>
static Terms loopLayer(GraphBuilder &builder, Op op) {
  return LayerWriter(builder, RecurrentLayer::of(op))
      .runForward(/*asLoop=*/true);
}

const DecompositionTable &DecompositionTable::getLoops() {
  static const DecompositionTable table = [] {
    DecompositionTable loops;
    loops.add(loopLayer<SinglegateRNNOp>);
    loops.add(loopLayer<LSTMOp>);
    loops.add(loopLayer<GRUOp>);
    return loops;
  }();
  return table;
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
