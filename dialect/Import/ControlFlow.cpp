#include "dialect/Import/ControlFlow.h"

using namespace mlir;

namespace mps::importer {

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

Results buildIf(Tensor condition, function_ref<Results(bool)> branch) {
  // The other branch need not even be valid for these shapes.
  if (std::optional<Shape> known = condition.getIntegers();
      known && known->size() == 1)
    return branch(known->front() != 0);

  Emitter &emitter = condition.getEmitter();
  OperationState state(emitter.getLoc(), "mps.if");
  state.addOperands(condition.getValue());
  SmallVector<Results, 2> branches;
  for (bool isTrue : {true, false}) {
    OpBuilder::InsertionGuard guard(emitter);
    emitter.createBlock(state.addRegion());
    branches.push_back(branch(isTrue));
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

} // namespace mps::importer
