#include "dialect/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

static SmallVector<Value> getValues(ArrayRef<Tensor> tensors) {
  return llvm::map_to_vector(tensors, [](Tensor x) { return x.getValue(); });
}

static Results wrapAll(Emitter &emitter, ValueRange values) {
  return llvm::map_to_vector(values,
                             [&](Value value) { return emitter.wrap(value); });
}

static void terminate(Emitter &emitter, StringRef name,
                      ArrayRef<Tensor> values) {
  emitter.OpBuilder::create(emitter.getLoc(), emitter.getStringAttr(name),
                            getValues(values));
}

/// The type that both tensors fit.
static Type join(Tensor a, Tensor b) {
  require(a.type() == b.type(), "the branches give different types");
  if (!a.hasRank() || !b.hasRank() || a.rank() != b.rank())
    return UnrankedTensorType::get(a.type());
  Shape shape;
  for (auto [first, second] : llvm::zip(a.shape(), b.shape()))
    shape.push_back(first == second ? first : dynamic);
  return RankedTensorType::get(shape, a.type());
}

static Results convertIf(Node &node) {
  Emitter &emitter = node.emitter;
  constexpr StringRef names[] = {"then_branch", "else_branch"};
  // The other branch need not even be valid for these shapes.
  if (std::optional<Shape> known = node.input(0).getIntegers();
      known && known->size() == 1) {
    node.ignore(names[known->front()]);
    return node.inlineGraph(names[1 - known->front()], {});
  }

  OperationState state(emitter.getLoc(), "mps.if");
  state.addOperands(node.input(0).getValue());
  SmallVector<Results, 2> branches;
  for (StringRef name : names) {
    OpBuilder::InsertionGuard guard(emitter);
    emitter.createBlock(state.addRegion());
    branches.push_back(node.inlineGraph(name, {}));
    terminate(emitter, "mps.yield", branches.back());
  }
  require(branches[0].size() == branches[1].size(),
          "the branches give different numbers of outputs");
  for (auto [a, b] : llvm::zip(branches[0], branches[1]))
    state.addTypes(join(a, b));
  return wrapAll(emitter, emitter.OpBuilder::create(state)->getResults());
}

/// A carried value may change its extents from trip to trip.
static Type loosen(Tensor x) {
  if (!x.hasRank())
    return x.getValue().getType();
  return RankedTensorType::get(Shape(x.rank(), dynamic), x.type());
}

Results buildLoop(Emitter &emitter, Tensor count, Tensor condition,
                  ArrayRef<Tensor> initial,
                  function_ref<Trip(Tensor, Tensor, ArrayRef<Tensor>)> body) {
  Location loc = emitter.getLoc();
  Results entering = {emitter.number(0, emitter.getSi64()),
                      condition ? condition.reshape({})
                                : emitter.number(1, emitter.getI1Type())};
  llvm::append_range(entering, initial);
  OperationState state(loc, "mps.while");
  Block &test = state.addRegion()->emplaceBlock();
  Block &step = state.addRegion()->emplaceBlock();
  for (Tensor x : entering)
    step.addArgument(loosen(x), loc);

  Trip trip;
  {
    OpBuilder::InsertionGuard guard(emitter);
    emitter.setInsertionPointToEnd(&step);
    Results arguments = wrapAll(emitter, step.getArguments());
    trip = body(arguments[0], arguments[1],
                ArrayRef<Tensor>(arguments).drop_front(2));
    Results leaving = {arguments[0] + 1, condition && trip.condition
                                             ? trip.condition.reshape({})
                                             : arguments[1]};
    for (auto [before, after] : llvm::zip(initial, trip.carried))
      if (before.hasRank() && after.hasRank() && before.rank() != after.rank())
        refuse("a carried value that changes its rank");
    llvm::append_range(leaving, trip.carried);
    // A scanned output is carried as a growing vector, with its slices' shape.
    for (Tensor slice : trip.scanned) {
      Value vector =
          step.addArgument(RankedTensorType::get(dynamic, slice.type()), loc);
      step.addArgument(RankedTensorType::get(slice.rank(), emitter.getSi64()),
                       loc);
      leaving.append({concat({emitter.wrap(vector), slice.reshape({-1})}, 0),
                      slice.dims()});
    }
    terminate(emitter, "mps.yield", leaving);

    emitter.setInsertionPointToEnd(&test);
    for (Type type : step.getArgumentTypes())
      test.addArgument(type, loc);
    Results tested = wrapAll(emitter, test.getArguments());
    Tensor goesOn =
        count ? tested[1] & (tested[0] < count.reshape({})) : tested[1];
    tested.insert(tested.begin(), goesOn);
    terminate(emitter, "mps.condition", tested);
  }

  for (Tensor slice : trip.scanned) {
    Shape shape(slice.shape());
    llvm::replace(shape, dynamic, int64_t{0});
    entering.append(
        {slice.constant(0).broadcast({0}), emitter.integers(shape)});
  }
  state.addOperands(getValues(entering));
  llvm::append_range(state.types, step.getArgumentTypes());
  Results last =
      wrapAll(emitter, emitter.OpBuilder::create(state)->getResults());
  Results results(ArrayRef<Tensor>(last).slice(2, initial.size()));
  for (size_t i = 2 + initial.size(); i < last.size(); i += 2)
    results.push_back(last[i].reshape({last[0], last[i + 1]}));
  return results;
}

static Trip divide(Tensor condition, ArrayRef<Tensor> outputs,
                   size_t carriedCount) {
  require(outputs.size() >= carriedCount, "the body has too few outputs");
  return {condition, Results(outputs.take_front(carriedCount)),
          Results(outputs.drop_front(carriedCount))};
}

static Results convertLoop(Node &node) {
  return buildLoop(
      node.emitter, node.optional(0), node.optional(1), node.inputs(2),
      [&](Tensor index, Tensor condition, ArrayRef<Tensor> carried) {
        Results arguments = {index, condition};
        llvm::append_range(arguments, carried);
        Results outputs = node.inlineGraph("body", arguments);
        require(!outputs.empty(), "the body has no condition");
        return divide(outputs[0], ArrayRef<Tensor>(outputs).drop_front(),
                      carried.size());
      });
}

static Results convertScan(Node &node) {
  if (node.opset < 9)
    refuse("the batched form of opset 8");
  size_t inputCount = node.getCount("num_scan_inputs");
  require(inputCount <= node.inputs().size(), "has too few inputs");
  ArrayRef<Tensor> initial = node.inputs().drop_back(inputCount);
  auto getEntry = [&](StringRef name, size_t index) {
    Shape list = node.getInts(name, Shape(index + 1, 0));
    require(index < list.size(), "the attribute '" + name + "' is too short");
    return list[index];
  };
  auto orient = [&](Tensor x, StringRef name, size_t index) {
    return getEntry(name, index) ? x.apply("reverse", node.emitter.integers(0))
                                 : x;
  };
  Results sequences;
  for (auto [i, x] : llvm::enumerate(node.inputs().take_back(inputCount)))
    sequences.push_back(orient(x.moveAxis(getEntry("scan_input_axes", i), 0),
                               "scan_input_directions", i));

  Results results = buildLoop(
      node.emitter, sequences[0].dim(0), {}, initial,
      [&](Tensor index, Tensor, ArrayRef<Tensor> carried) {
        // The state of a scan keeps its shape.
        Results arguments;
        for (auto [state, first] : llvm::zip(carried, initial))
          arguments.push_back(state.reshape({first.dims()}));
        for (Tensor sequence : sequences)
          arguments.push_back(sequence.gather(index, 0));
        return divide({}, node.inlineGraph("body", arguments), carried.size());
      });
  for (auto [i, y] : llvm::enumerate(
           MutableArrayRef<Tensor>(results).drop_front(initial.size())))
    y = orient(y, "scan_output_directions", i)
            .moveAxis(0, getEntry("scan_output_axes", i));
  return results;
}

void addControlFlow(ConversionTable &table) {
  table["If"] = convertIf;
  table["Loop"] = convertLoop;
  table["Scan"] = convertScan;
}

} // namespace mps::onnx
