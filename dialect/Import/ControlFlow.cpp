#include "dialect/Import/ControlFlow.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace mps::importer {

static SmallVector<Value> getValues(ArrayRef<Term> terms) {
  return llvm::to_vector_of<Value>(terms);
}

static void terminate(ImportBuilder &builder, StringRef name,
                      ArrayRef<Term> values) {
  builder.OpBuilder::create(builder.getLoc(), builder.getStringAttr(name),
                            getValues(values));
}

namespace {

/// The conversion of a region, which may be given up.
struct Attempt {
  explicit Attempt(ImportBuilder &builder)
      : builder(builder), loc(builder.getLoc()),
        checkpoint(builder.folder.getCheckpoint()) {}

  void discard(Region &region) {
    builder.folder.rollBack(checkpoint);
    builder.setLoc(loc);
    region.dropAllReferences();
    region.getBlocks().clear();
  }

  ImportBuilder &builder;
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
static Terms failWhenRun(Term condition, const BuildFailure &failure,
                         ArrayRef<Term> others) {
  GraphBuilder &builder = condition.getBuilder();
  Location outer = builder.getLoc();
  builder.setLoc(NameLoc::get(builder.getStringAttr(failure.message)));
  // The one element of the condition fits neither extent.
  Term misfit = condition.apply(
      "reshape", select(condition.reshape(1), builder.ints(2), 3));
  builder.setLoc(outer);
  return llvm::map_to_vector(others, [&](Term other) {
    return misfit.castLike(other).apply("squeeze");
  });
}

Terms buildIf(ImportBuilder &builder, Term condition,
              function_ref<Terms(bool)> branch) {
  // The other branch need not even be valid for these shapes.
  if (std::optional<Shape> known = condition.getIntegers();
      known && known->size() == 1)
    return branch(known->front() != 0);

  OperationState state(builder.getLoc(), "mps.if");
  state.addOperands(condition.getValue());
  std::array<Terms, 2> branches;
  std::optional<std::pair<size_t, BuildFailure>> invalid;
  for (size_t i : {0, 1}) {
    OpBuilder::InsertionGuard guard(builder);
    Region &region = *state.addRegion();
    builder.createBlock(&region);
    Attempt attempt(builder);
    try {
      branches[i] = branch(/*isTrue=*/i == 0);
      terminate(builder, "mps.yield", branches[i]);
    } catch (BuildFailure &failure) {
      attempt.discard(region);
      // With known shapes, the condition may rule this branch out.
      failure.dependsOnShapes = true;
      if (!builder.binding || failure.isUnsupported || invalid)
        throw;
      invalid = {i, failure};
    }
  }
  if (invalid) {
    auto &[i, failure] = *invalid;
    OpBuilder::InsertionGuard guard(builder);
    builder.createBlock(state.regions[i].get());
    branches[i] = branches[1 - i];
    terminate(builder, "mps.yield",
              failWhenRun(condition, failure, branches[i]));
  }
  require(branches[0].size() == branches[1].size(),
          "the branches give different numbers of outputs");
  for (auto [a, b] : llvm::zip(branches[0], branches[1])) {
    require(a.type() == b.type(), "the branches give different types");
    state.addTypes(join(a.getValue().getType(), b.getValue().getType()));
  }
  return builder.getAll(builder.OpBuilder::create(state)->getResults());
}

Term checkInRun(ImportBuilder &builder, Term x, Term condition,
                StringRef message) {
  // No op fails on its data, but a shape may not fit. One that comes from a
  // branch can be compiled ahead of time.
  Term zeros = buildIf(builder, condition, [&](bool holds) {
                 return Terms(x.constant(0).broadcast(holds ? 1 : 2));
               }).front();
  require(zeros.extent(0) != 2, message);
  Location outer = builder.getLoc();
  builder.setLoc(NameLoc::get(builder.getStringAttr(message)));
  Term zero = zeros.reshape({});
  builder.setLoc(outer);
  return x + zero;
}

static Type loosen(Type type) {
  auto ranked = dyn_cast<RankedTensorType>(type);
  return ranked ? ranked.clone(Shape(ranked.getRank(), dynamic)) : type;
}

/// Converts the body into `region`, whose block takes the index, the condition
/// and the carried values. Those are taken to keep their shapes, and the body
/// is converted again, on vaguer ones, until that proves true.
static Trip buildTrip(ImportBuilder &builder, Region &region,
                      ArrayRef<Term> entering, LoopBody body) {
  // The attempts of nested loops multiply.
  constexpr unsigned maxHopefulDepth = 3, maxHopefulAttempts = 2;
  llvm::SaveAndRestore nested(builder.loopDepth, builder.loopDepth + 1);
  Location loc = builder.getLoc();
  SmallVector<Type> types(ValueRange(getValues(entering)).getTypes());
  unsigned hopes = builder.loopDepth > maxHopefulDepth ? 0 : maxHopefulAttempts;
  for (;; hopes = std::max(hopes, 1U) - 1) {
    if (hopes == 0)
      llvm::transform(types, types.begin(), loosen);
    Block *block = builder.createBlock(
        &region, {}, types, SmallVector<Location>(types.size(), loc));
    Terms arguments = builder.getAll(block->getArguments());
    Attempt attempt(builder);
    try {
      Trip trip = body(arguments[0], arguments[1],
                       ArrayRef<Term>(arguments).drop_front(2));
      for (auto [type, next] :
           llvm::zip(llvm::drop_begin(types, 2), trip.carried))
        type = join(type, next.getValue().getType());
      if (llvm::equal(types, block->getArgumentTypes()))
        return trip;
    } catch (const BuildFailure &) {
      // The body need not be valid for the first shapes, if it never runs.
      if (std::exchange(hopes, 0) == 0)
        throw;
    }
    attempt.discard(region);
  }
}

namespace {

/// A scanned output, which is carried as a growing vector. Its shape comes from
/// the extents of carried tensors and never from their elements, so that it can
/// be compiled ahead of time.
struct ScannedOutput {
  /// Then the vector's length gives the number of trips. Otherwise two more
  /// tensors are carried: one with an element for each trip, and an empty one
  /// whose other extents are those of a slice.
  bool hasFixedSlices() const {
    return !llvm::is_contained(slice.shape(), dynamic) &&
           !llvm::is_contained(slice.shape(), 0);
  }

  /// Adds what it carries to the arguments of `step`, and gives the new values.
  Terms advance(Block &step) const {
    GraphBuilder &builder = slice.getBuilder();
    auto append = [&](Term piece) {
      Value vector = step.addArgument(
          RankedTensorType::get(dynamic, piece.type()), builder.getLoc());
      return concat({builder.get(vector), piece.reshape(-1)}, 0);
    };
    Terms next = append(slice);
    if (hasFixedSlices())
      return next;
    next.push_back(append(slice.constant(0)));
    next.push_back(slice.constant(0).broadcast({0, slice.dims()}));
    Shape shape(slice.shape());
    shape.insert(shape.begin(), 0);
    step.addArgument(RankedTensorType::get(shape, slice.type()),
                     builder.getLoc());
    return next;
  }

  Terms start() const {
    auto getEmpty = [&](const IntList &shape) {
      return slice.constant(0).broadcast(shape);
    };
    if (hasFixedSlices())
      return getEmpty(0);
    Shape shape(slice.shape());
    llvm::replace(shape, dynamic, int64_t{0});
    return {getEmpty(0), getEmpty(0), getEmpty({0, shape})};
  }

  /// Takes what it carried off the front of `last`.
  Term finish(ArrayRef<Term> &last) const {
    Term vector = last.consume_front();
    if (hasFixedSlices())
      return vector.reshape({-1, slice.shape()});
    Term tally = last.consume_front();
    return vector.reshape({tally.dim(0), last.consume_front().dims(1)});
  }

  Term slice;
};

} // namespace

Terms buildLoop(ImportBuilder &builder, Term count, Term condition,
                ArrayRef<Term> initial, LoopBody body) {
  Location loc = builder.getLoc();
  Terms entering = {builder.scalar(0, builder.getSi64()),
                    condition ? condition.reshape({})
                              : builder.scalar(1, builder.getI1Type())};
  llvm::append_range(entering, initial);
  OperationState state(loc, "mps.while");
  Block &test = state.addRegion()->emplaceBlock();
  Region &stepRegion = *state.addRegion();

  Trip trip;
  {
    OpBuilder::InsertionGuard guard(builder);
    trip = buildTrip(builder, stepRegion, entering, body);
    Block &step = stepRegion.front();
    Terms arguments = builder.getAll(step.getArguments());
    Terms leaving = {arguments[0] + 1, trip.condition
                                           ? trip.condition.reshape({})
                                           : arguments[1]};
    llvm::append_range(leaving, trip.carried);
    for (Term slice : trip.scanned)
      leaving.append(ScannedOutput{slice}.advance(step));
    terminate(builder, "mps.yield", leaving);

    builder.setInsertionPointToEnd(&test);
    for (Type type : step.getArgumentTypes())
      test.addArgument(type, loc);
    Terms tested = builder.getAll(test.getArguments());
    Term goesOn =
        count ? tested[1] & (tested[0] < count.reshape({})) : tested[1];
    tested.insert(tested.begin(), goesOn);
    terminate(builder, "mps.condition", tested);
  }

  for (Term slice : trip.scanned)
    entering.append(ScannedOutput{slice}.start());
  state.addOperands(getValues(entering));
  llvm::append_range(state.types, stepRegion.getArgumentTypes());
  Terms last = builder.getAll(builder.OpBuilder::create(state)->getResults());
  Terms results(ArrayRef<Term>(last).slice(2, initial.size()));
  ArrayRef<Term> rest = ArrayRef<Term>(last).drop_front(2 + initial.size());
  for (Term slice : trip.scanned)
    results.push_back(ScannedOutput{slice}.finish(rest));
  return results;
}

} // namespace mps::importer
