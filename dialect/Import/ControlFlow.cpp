#include "dialect/Import/ControlFlow.h"

#include "llvm/Support/SaveAndRestore.h"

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

namespace {

/// The conversion of a region, which may be given up.
struct Attempt {
  explicit Attempt(Emitter &emitter)
      : emitter(emitter), loc(emitter.getLoc()),
        checkpoint(emitter.known.getCheckpoint()) {}

  void discard(Region &region) {
    emitter.known.rollBack(checkpoint);
    emitter.setLoc(loc);
    region.dropAllReferences();
    region.getBlocks().clear();
  }

  Emitter &emitter;
  Location loc;
  size_t checkpoint;
};

} // namespace

/// The type that both fit.
static Type join(Type first, Type second) {
  auto a = cast<TensorType>(first), b = cast<TensorType>(second);
  if (!a.hasRank() || !b.hasRank() || a.getRank() != b.getRank())
    return UnrankedTensorType::get(a.getElementType());
  Shape shape;
  for (auto [own, other] : llvm::zip(a.getShape(), b.getShape()))
    shape.push_back(own == other ? own : dynamic);
  return a.clone(shape);
}

/// Stands in for a branch that cannot take these shapes, and fails with that
/// reason only if it is run.
static Results failWhenRun(Tensor condition, const Failure &failure,
                           ArrayRef<Tensor> others) {
  Emitter &emitter = condition.getEmitter();
  Location outer = emitter.getLoc();
  emitter.setLoc(NameLoc::get(emitter.getStringAttr(failure.message)));
  // The one element of the condition fits neither extent.
  Tensor misfit = condition.apply(
      "reshape", select(condition.reshape({1}), emitter.integers(2), 3));
  emitter.setLoc(outer);
  return llvm::map_to_vector(others, [&](Tensor other) {
    return misfit.castLike(other).apply("squeeze");
  });
}

Results buildIf(Tensor condition, function_ref<Results(bool)> branch) {
  // The other branch need not even be valid for these shapes.
  if (std::optional<Shape> known = condition.getIntegers();
      known && known->size() == 1)
    return branch(known->front() != 0);

  Emitter &emitter = condition.getEmitter();
  OperationState state(emitter.getLoc(), "mps.if");
  state.addOperands(condition.getValue());
  std::array<Results, 2> branches;
  std::optional<std::pair<size_t, Failure>> invalid;
  for (size_t i : {0, 1}) {
    OpBuilder::InsertionGuard guard(emitter);
    Region &region = *state.addRegion();
    emitter.createBlock(&region);
    Attempt attempt(emitter);
    try {
      branches[i] = branch(/*isTrue=*/i == 0);
      terminate(emitter, "mps.yield", branches[i]);
    } catch (Failure &failure) {
      attempt.discard(region);
      // With known shapes, the condition may rule this branch out.
      failure.dependsOnShapes = true;
      if (!emitter.binding || failure.isUnsupported || invalid)
        throw;
      invalid = {i, failure};
    }
  }
  if (invalid) {
    auto &[i, failure] = *invalid;
    OpBuilder::InsertionGuard guard(emitter);
    emitter.createBlock(state.regions[i].get());
    branches[i] = branches[1 - i];
    terminate(emitter, "mps.yield",
              failWhenRun(condition, failure, branches[i]));
  }
  require(branches[0].size() == branches[1].size(),
          "the branches give different numbers of outputs");
  for (auto [a, b] : llvm::zip(branches[0], branches[1])) {
    require(a.type() == b.type(), "the branches give different types");
    state.addTypes(join(a.getValue().getType(), b.getValue().getType()));
  }
  return wrapAll(emitter, emitter.OpBuilder::create(state)->getResults());
}

static Type loosen(Type type) {
  auto ranked = dyn_cast<RankedTensorType>(type);
  return ranked ? ranked.clone(Shape(ranked.getRank(), dynamic)) : type;
}

/// Converts the body into `region`, whose block takes the index, the condition
/// and the carried values. Those are taken to keep their shapes, and the body
/// is converted again, on vaguer ones, until that proves true.
static Trip buildTrip(Emitter &emitter, Region &region,
                      ArrayRef<Tensor> entering, LoopBody body) {
  // The attempts of nested loops multiply.
  constexpr unsigned maxHopefulDepth = 3, maxHopefulAttempts = 2;
  llvm::SaveAndRestore nested(emitter.loopDepth, emitter.loopDepth + 1);
  Location loc = emitter.getLoc();
  SmallVector<Type> types(ValueRange(getValues(entering)).getTypes());
  unsigned hopes = emitter.loopDepth > maxHopefulDepth ? 0 : maxHopefulAttempts;
  for (;; hopes = std::max(hopes, 1U) - 1) {
    if (hopes == 0)
      llvm::transform(types, types.begin(), loosen);
    Block *block = emitter.createBlock(
        &region, {}, types, SmallVector<Location>(types.size(), loc));
    Results arguments = wrapAll(emitter, block->getArguments());
    Attempt attempt(emitter);
    try {
      Trip trip = body(arguments[0], arguments[1],
                       ArrayRef<Tensor>(arguments).drop_front(2));
      for (auto [type, next] :
           llvm::zip(llvm::drop_begin(types, 2), trip.carried))
        type = join(type, next.getValue().getType());
      if (llvm::equal(types, block->getArgumentTypes()))
        return trip;
    } catch (const Failure &) {
      // The body need not be valid for the first shapes, if it never runs.
      if (std::exchange(hopes, 0) == 0)
        throw;
    }
    attempt.discard(region);
  }
}

Results buildLoop(Emitter &emitter, Tensor count, Tensor condition,
                  ArrayRef<Tensor> initial, LoopBody body) {
  Location loc = emitter.getLoc();
  Results entering = {emitter.number(0, emitter.getSi64()),
                      condition ? condition.reshape({})
                                : emitter.number(1, emitter.getI1Type())};
  llvm::append_range(entering, initial);
  OperationState state(loc, "mps.while");
  Block &test = state.addRegion()->emplaceBlock();
  Region &stepRegion = *state.addRegion();

  Trip trip;
  {
    OpBuilder::InsertionGuard guard(emitter);
    trip = buildTrip(emitter, stepRegion, entering, body);
    Block &step = stepRegion.front();
    Results arguments = wrapAll(emitter, step.getArguments());
    Results leaving = {arguments[0] + 1, trip.condition
                                             ? trip.condition.reshape({})
                                             : arguments[1]};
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
  llvm::append_range(state.types, stepRegion.getArgumentTypes());
  Results last =
      wrapAll(emitter, emitter.OpBuilder::create(state)->getResults());
  Results results(ArrayRef<Tensor>(last).slice(2, initial.size()));
  for (auto [index, slice] : llvm::enumerate(trip.scanned)) {
    size_t i = 2 + initial.size() + 2 * index;
    bool isStatic = !llvm::is_contained(slice.shape(), dynamic);
    results.push_back(last[i].reshape(
        {last[0], isStatic ? emitter.integers(slice.shape()) : last[i + 1]}));
  }
  return results;
}

} // namespace mps::importer
