// A recurrent layer is unrolled, or else made a loop. Both forms compute the
// same step, after one product has projected the inputs of all steps.

#include "dialect/Builder/Failure.h"
#include "dialect/IR/RecurrentLayer.h"
#include "dialect/IR/RecurrentOps.h"
#include "dialect/IR/StructureOps.h"
#include "dialect/Transforms/Decomposition/Backpropagation.h"
#include "dialect/Transforms/Decomposition/Decompose.h"
#include "dialect/Transforms/Decomposition/RecurrentLoop.h"
#include "dialect/Transforms/Decomposition/StepLoop.h"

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
      : builder(builder), layer(layer),
        hidden(extentsOf(layer.recurrentWeight).back()) {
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
    Term input = builder.get(this->layer.input);
    Extents shape = input.hasRank() ? input.extents() : Extents(3, dynamic);
    if (!shape[0].isUnknown() && !shape[1].isUnknown()) {
      steps = shape[0];
      batch = shape[1];
      rows = shape[0] * shape[1];
      return;
    }
    // A loop is written before the shapes are bound.
    input = input.hasRank()
                ? input
                : builder.get(IdentityOp::create(
                      builder, getTensorType(shape, input.type()), input));
    this->layer.input = input;
    steps = input.dim(0);
    batch = input.dim(1);
    rows = input.dim(0) * input.dim(1);
  }

  /// The states, the cells and the gates of every step.
  Terms runForward(bool asLoop);
  Terms runBackward(bool asLoop);

private:
  Term projectInputs();
  Term getShare(Term all, int64_t direction, const IntList &shape);
  Term getInitial(Value operand, int64_t direction);
  Terms getGates(Term stored, int64_t axis = 1) const;
  Direction getDirection(Term projected, int64_t index);
  /// These two give what `getSaved` names, for all the steps.
  Terms unroll(const Direction &direction);
  Terms loop(const Direction &direction);
  void loopBackward(const Direction &direction, Term gradients,
                    const StepResult &last, Backpropagation &outer);
  Terms getCarried(const StepResult &step) const;
  Terms getSaved(const StepResult &step) const;
  StepResult takeStep(const Direction &direction, StepResult result, Term input,
                      Term mask);
  void stepLSTM(StepResult &result, Term sum, Term peephole);
  void stepGRU(StepResult &result, Term input, Term h, ArrayRef<Term> weights,
               Term secondaryBias);

  GraphBuilder &builder;
  RecurrentLayer layer;
  IntList steps, batch;
  /// One for each step of each entry of the batch.
  IntList rows;
  Extent hidden;
  /// For each direction, where it ends.
  SmallVector<StepResult> lastSteps;
};

} // namespace

/// One direction's part of the last axis, in the given shape.
Term LayerWriter::getShare(Term all, int64_t direction, const IntList &shape) {
  return splitEvenly(all, -1, layer.directionCount)[direction].reshape(shape);
}

Term LayerWriter::getInitial(Value operand, int64_t direction) {
  if (operand)
    return getShare(
        builder.get(operand).reshape({batch, layer.directionCount * hidden}),
        direction, {batch, hidden});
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
  Extent width = layer.gateCount * hidden;
  auto getFlatShare = [&](Value operand, const Extent &height,
                          const Extent &columns) {
    return operand ? getShare(builder.get(operand).reshape(
                                  layer.directionCount * height * columns),
                              index, {height, columns})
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
                     .broadcast({steps, batch, layer.directionCount * hidden})
                     .reshape({rows, layer.directionCount * hidden}),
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
  int64_t count = steps.getNumbers()->front();
  if (count > maxUnrolledSteps)
    throw BuildFailure{("it has " + Twine(count) +
                        " steps; the limit of an unrolled layer is " +
                        Twine(maxUnrolledSteps))
                           .str()};
  auto splitSteps = [&](Term all) {
    return all ? splitEvenly(all.reshape({rows, all.extents()[2]}), 0, count)
               : Terms(count, Term());
  };
  Terms inputs = splitSteps(direction.inputs);
  Terms masks = splitSteps(direction.masks);
  StepResult result = direction.initial;
  SmallVector<Terms> saved;
  for (int64_t step : llvm::seq(count)) {
    int64_t time = direction.isBackward ? count - 1 - step : step;
    result = takeStep(direction, result, inputs[time], masks[time]);
    for (auto [i, value] : llvm::enumerate(getSaved(result))) {
      if (i == saved.size())
        saved.emplace_back(count, Term());
      saved[i][time] = value;
    }
  }
  lastSteps.push_back(result);
  // Only a gradient comes here without a step, and it needs the states alone.
  if (count == 0)
    return Terms(1 + layer.givesCell,
                 result.state.constant(0).broadcast({0, hidden}));
  return llvm::map_to_vector(
      saved, [](const Terms &pieces) { return concat(pieces, 0); });
}

Terms LayerWriter::getCarried(const StepResult &step) const {
  return layer.gateCount == 4 ? Terms{step.state, step.cell}
                              : Terms{step.state};
}

Terms LayerWriter::loop(const Direction &direction) {
  StepValues all =
      writeStepLoop(builder, steps, batch, direction.isBackward,
                    getCarried(direction.initial),
                    [&](const Terms &carried, StepPicker pick) {
                      StepResult result = takeStep(
                          direction, {carried.front(), carried.back()},
                          pick(direction.inputs), pick(direction.masks));
                      return StepValues{getCarried(result), getSaved(result)};
                    });
  return llvm::map_to_vector(
      all.saved, [&](Term saved) { return saved.reshape({rows, hidden}); });
}

/// One loop keeps what each step starts from. A second goes back, takes each
/// step again, and differentiates it. `last` has the gradients at the end.
void LayerWriter::loopBackward(const Direction &direction, Term gradients,
                               const StepResult &last, Backpropagation &outer) {
  Terms sources = getCarried(direction.initial);
  Terms starts =
      writeStepLoop(builder, steps, batch, direction.isBackward, sources,
                    [&](const Terms &carried, StepPicker pick) {
                      return StepValues{
                          getCarried(takeStep(
                              direction, {carried.front(), carried.back()},
                              pick(direction.inputs), pick(direction.masks))),
                          carried};
                    })
          .saved;

  Terms parameters =
      layer.gateCount == 3 ? direction.gateWeights : Terms{direction.weight};
  for (Term optional : {direction.peephole, direction.secondaryBias})
    if (optional)
      parameters.push_back(optional);
  Terms initial = getCarried(last);
  for (Term parameter : parameters)
    initial.push_back(parameter.constant(0).broadcast(parameter.dims()));

  auto goBack = [&](const Terms &carried, StepPicker pick) {
    Terms start = llvm::map_to_vector(starts, pick);
    Term input = pick(direction.inputs), mask = pick(direction.masks),
         gradient = pick(gradients);
    Backpropagation inner(builder);
    Terms end = getCarried(
        takeStep(direction, {start.front(), start.back()}, input, mask));
    inner.accumulate(end.front(), gradient);
    end.append(parameters);
    for (auto [value, total] : llvm::zip_equal(end, carried))
      inner.accumulate(value, total);
    inner.run();
    start.append(parameters);
    return StepValues{
        llvm::map_to_vector(
            start, [&](Term value) { return inner.getGradient(value); }),
        {inner.getGradient(input)}};
  };
  StepValues totals = writeStepLoop(builder, steps, batch,
                                    !direction.isBackward, initial, goBack);
  sources.append(parameters);
  for (auto [source, total] : llvm::zip_equal(sources, totals.carried))
    outer.accumulate(source, total);
  outer.accumulate(direction.inputs, totals.saved.front());
}

Term LayerWriter::projectInputs() {
  Term projected = builder.get(layer.input);
  Extent depth = projected.extents()[2];
  projected = projected.reshape(
      {rows, depth.isUnknown() ? IntList(projected.dim(2)) : IntList(depth)});
  if (layer.inputWeight)
    projected = project(projected, builder.get(layer.inputWeight));
  if (layer.bias)
    projected = projected + builder.get(layer.bias);
  return projected.reshape(
      {rows, layer.directionCount * layer.gateCount * hidden});
}

Terms LayerWriter::runForward(bool asLoop) {
  Term projected = projectInputs();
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
      outputs.push_back(concat(pieces, 1).reshape(
          {steps, batch, std::ssize(pieces) * hidden}));
  return outputs;
}

Terms LayerWriter::runBackward(bool asLoop) {
  auto getLast = [&](int64_t index) {
    auto get = [&](Value operand) {
      return getInitial(operand ? Value(builder.widen(operand)) : operand,
                        index);
    };
    return StepResult{get(layer.stateGradient), get(layer.cellGradient)};
  };
  Term gradient = builder.widen(layer.gradient);

  Backpropagation backward(builder);
  if (asLoop) {
    Term projected = projectInputs();
    gradient = gradient.reshape({rows, layer.directionCount * hidden});
    for (int64_t index : llvm::seq(layer.directionCount))
      loopBackward(getDirection(projected, index),
                   getShare(gradient, index, {steps, batch, hidden}),
                   getLast(index), backward);
  } else {
    backward.accumulate(runForward(asLoop).front(), gradient);
    for (auto [index, last] : llvm::enumerate(lastSteps)) {
      StepResult given = getLast(static_cast<int64_t>(index));
      if (layer.stateGradient)
        backward.accumulate(last.state, given.state);
      if (layer.cellGradient)
        backward.accumulate(last.cell, given.cell);
    }
  }
  backward.run();
  return llvm::map_to_vector(layer.getDifferentiated(), [&](Value operand) {
    return backward.getGradient(operand);
  });
}

static Terms writeLayer(GraphBuilder &builder, const RecurrentLayer &layer,
                        bool asLoop) {
  LayerWriter writer(builder, layer);
  return layer.gradient ? writer.runBackward(asLoop)
                        : writer.runForward(asLoop);
}

template <typename Op>
static Terms decomposeLayer(GraphBuilder &builder, Op op) {
  return writeLayer(builder, RecurrentLayer::of(op), /*asLoop=*/false);
}

Terms writeAsLoop(GraphBuilder &builder, const RecurrentLayer &layer) {
  return writeLayer(builder, layer, /*asLoop=*/true);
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
