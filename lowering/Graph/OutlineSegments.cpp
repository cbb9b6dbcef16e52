#include "dialect/Builder/FoldIntegers.h"
#include "dialect/Builder/GraphBuilder.h"
#include "dialect/IR/ControlFlowOps.h"
#include "dialect/IR/IndexingOps.h"
#include "dialect/IR/MovementOps.h"
#include "dialect/IR/StructureOps.h"
#include "lowering/Graph/Functions.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_OUTLINESEGMENTSPASS
#include "lowering/Sched/Passes.h.inc"

static bool isControlFlow(Operation *op) {
  return op->getNumRegions() > 0 || isa<CallOp, sched::AppendOp>(op);
}

namespace {

/// Finds where the shapes of a block stop following from what came before.
class ShapeDependence {
public:
  /// Takes the ops in order. True if `op` must begin a new segment.
  bool visit(Operation *op) {
    auto graphOp = dyn_cast<GraphOp>(op);
    bool isBlocked =
        graphOp && llvm::any_of(graphOp.getShapeOperands(), [&](Value operand) {
          return computed.contains(operand);
        });
    if (isBlocked)
      startSegment();

    bool folds =
        isa<ShapeOp>(op) ||
        (canFold(op) && llvm::all_of(op->getOperands(), [&](Value operand) {
           return isSmall(operand) && !computed.contains(operand);
         }));
    for (Value result : op->getResults()) {
      auto type = cast<TensorType>(result.getType());
      bool fits = type.hasStaticShape()
                      ? isFoldableType(type)
                      : isa<IntegerType>(type.getElementType());
      if (folds && fits)
        folded.insert(result);
      else if (!isConstantInts(result))
        computed.insert(result);
    }
    return isBlocked;
  }

  void startSegment() { computed.clear(); }

private:
  bool isSmall(Value value) const {
    return folded.contains(value) || isFoldableType(value.getType());
  }

  /// Results whose value is known only once this segment has run.
  DenseSet<Value> computed;
  DenseSet<Value> folded;
};

class Splitter {
public:
  explicit Splitter(ModuleOp module) : symbols(module) {}

  void split(FunctionOpInterface function);

private:
  void split(Block &block);
  Value repeatShapeArithmetic(Value value, Operation *user,
                              SmallVector<Operation *> &segment,
                              IRMapping &repeated);
  void outline(ArrayRef<Operation *> ops);
  Value bringIn(Value value, func::FuncOp segment, IRMapping &mapping,
                SmallVector<Value> &inputs);

  SymbolTable symbols;
  /// Constants, and the floats that are computed from them alone. Each segment
  /// gets its own copy, so that it can fold and pack them.
  SetVector<Operation *> repeatable;

  /// Integers that follow from shapes alone. A later segment works them out
  /// again, and so knows them before it runs.
  DenseSet<Operation *> shapeArithmetic;
};

} // namespace

bool needsSegments(FunctionOpInterface function) {
  ShapeDependence dependence;
  return llvm::any_of(
      function.front().without_terminator(), [&](Operation &op) {
        auto nonZero = dyn_cast<NonZeroOp>(op);
        return isControlFlow(&op) || becomesLoop(&op) || isa<VariableOp>(op) ||
               (nonZero && !nonZero.getCount()) || dependence.visit(&op);
      });
}

Value Splitter::bringIn(Value value, func::FuncOp segment, IRMapping &mapping,
                        SmallVector<Value> &inputs) {
  if (Value known = mapping.lookupOrNull(value))
    return known;
  OpBuilder builder = OpBuilder::atBlockEnd(&segment.front());
  Operation *producer = value.getDefiningOp();
  if (repeatable.contains(producer)) {
    for (Value operand : producer->getOperands())
      bringIn(operand, segment, mapping, inputs);
    builder.clone(*producer, mapping);
    return mapping.lookup(value);
  }
  inputs.push_back(value);
  Value inner = segment.front().addArgument(value.getType(), value.getLoc());
  if (isVariable(value))
    inner = VariableFromTensorOp::create(builder, value.getLoc(),
                                         value.getType(), inner);
  mapping.map(value, inner);
  return inner;
}

void Splitter::outline(ArrayRef<Operation *> ops) {
  if (ops.empty())
    return;
  Location loc = ops.front()->getLoc();
  OpBuilder builder(loc.getContext());
  auto segment =
      func::FuncOp::create(loc, "segment", builder.getFunctionType({}, {}));
  segment->setAttr(sched::segmentAttrName, builder.getUnitAttr());
  builder.setInsertionPointToEnd(segment.addEntryBlock());

  DenseSet<Operation *> members(llvm::from_range, ops);
  IRMapping mapping;
  SmallVector<Value> inputs, outputs, returned;
  for (Operation *op : ops) {
    for (Value operand : op->getOperands())
      bringIn(operand, segment, mapping, inputs);
    builder.clone(*op, mapping);
    for (Value result : op->getResults()) {
      if (llvm::all_of(result.getUsers(),
                       [&](Operation *user) { return members.contains(user); }))
        continue;
      outputs.push_back(result);
      returned.push_back(mapping.lookup(result));
    }
  }
  func::ReturnOp::create(builder, loc, returned);
  segment.setType(
      builder.getFunctionType(TypeRange(inputs), TypeRange(outputs)));
  symbols.insert(segment);

  builder.setInsertionPoint(ops.back());
  auto call = func::CallOp::create(builder, loc, segment, inputs);
  for (auto [output, result] : llvm::zip(outputs, call.getResults()))
    output.replaceAllUsesWith(result);
  for (Operation *op : llvm::reverse(ops)) {
    shapeArithmetic.erase(op);
    op->dropAllUses();
    op->erase();
  }
}

/// `repeated` has those that `segment` computes already.
Value Splitter::repeatShapeArithmetic(Value value, Operation *user,
                                      SmallVector<Operation *> &segment,
                                      IRMapping &repeated) {
  SetVector<Operation *> missing;
  auto note = [&](Value needed) {
    if (shapeArithmetic.contains(needed.getDefiningOp()) &&
        !repeated.contains(needed))
      missing.insert(needed.getDefiningOp());
  };
  note(value);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t i = 0; i < missing.size(); ++i)
    llvm::for_each(missing[i]->getOperands(), note);
  OpBuilder builder(user);
  for (Operation *op : topologicalSort(missing)) {
    Operation *clone = segment.emplace_back(builder.clone(*op, repeated));
    shapeArithmetic.insert(clone);
    repeated.map(clone->getResults(), clone->getResults());
  }
  return repeated.lookupOrDefault(value);
}

void Splitter::split(Block &block) {
  SmallVector<SmallVector<Operation *>> segments(1);
  ShapeDependence dependence;
  auto isInteger = [](Value value) {
    return isa<IntegerType>(elementTypeOf(value));
  };
  IRMapping repeated;
  auto startSegment = [&] {
    segments.emplace_back();
    repeated.clear();
  };
  for (Operation &op : block.without_terminator()) {
    if (isControlFlow(&op) || isa<VariableFromTensorOp>(op)) {
      dependence.startSegment();
      startSegment();
      for (Region &region : op.getRegions())
        for (Block &inner : region)
          split(inner);
      continue;
    }
    if (dependence.visit(&op))
      startSegment();
    auto isRepeatable = [&](Value operand) {
      return repeatable.contains(operand.getDefiningOp());
    };
    if (isa<ConstantOp>(op) || (isPure(&op) && !isa<IdentityOp>(op) &&
                                llvm::none_of(op.getResults(), isInteger) &&
                                llvm::all_of(op.getOperands(), isRepeatable))) {
      repeatable.insert(&op);
      continue;
    }

    auto followsFromShapes = [&](Value operand) {
      return isConstantInts(operand) ||
             shapeArithmetic.contains(operand.getDefiningOp());
    };
    bool isShapeArithmetic =
        isa<ShapeOp>(op)
            ? !isVariable(op.getOperand(0))
            : canFold(&op) &&
                  llvm::all_of(op.getResultTypes(), isFoldableType) &&
                  llvm::all_of(op.getOperands(), followsFromShapes);
    for (OpOperand &operand : op.getOpOperands())
      operand.set(
          repeatShapeArithmetic(operand.get(), &op, segments.back(), repeated));
    segments.back().push_back(&op);
    if (isShapeArithmetic) {
      shapeArithmetic.insert(&op);
      repeated.map(op.getResults(), op.getResults());
    }
  }
  for (ArrayRef<Operation *> segment : segments)
    outline(segment);
}

void Splitter::split(FunctionOpInterface function) {
  split(function.front());
  while (!repeatable.empty())
    repeatable.pop_back_val()->erase();
}

/// Gives each op its count as an operand, which a cut can then make known. One
/// mask often picks from several tensors, and they share that cut.
static void countNonZeros(Block *block) {
  DenseMap<Value, Value> counts;
  for (NonZeroOp op : block->getOps<NonZeroOp>()) {
    if (op.getCount())
      continue;
    GraphBuilder builder(op);
    Value &count = counts[op.getInput()];
    if (!count || isVariable(op.getInput()))
      count = builder.get(op.getInput())
                  .cast(builder.getI1Type())
                  .toIndex()
                  .apply("reduction_sum");
    op.getCountMutable().assign(count);
  }
}

static void makePersistent(VariableOp op) {
  GraphBuilder builder(op);
  auto variable = VariableFromTensorOp::create(builder, op.getType(),
                                               builder.constant(op.getValue()));
  variable->setAttr(persistentAttrName, builder.getUnitAttr());
  op.replaceAllUsesWith(variable.getResult());
  op.erase();
}

/// A segment would copy a vector that grows with each trip, and be compiled for
/// each of its lengths.
static void appendInPlace(YieldOp yield) {
  if (!isa<WhileOp, ForOp>(yield->getParentOp()))
    return;
  auto isVector = [](Value value) {
    auto type = dyn_cast<RankedTensorType>(value.getType());
    return type && type.getRank() == 1;
  };
  for (OpOperand &next : yield->getOpOperands()) {
    auto join = next.get().getDefiningOp<ConcatOp>();
    if (!join || !join->hasOneUse() || join.getInterleave() ||
        join.getType().hasStaticShape() || join.getInputs().size() != 2 ||
        !isConstantInts(join.getAxis()) ||
        !llvm::all_of(join.getInputs(), isVector) ||
        llvm::any_of(join.getInputs(), isVariable) ||
        !llvm::is_contained(yield->getBlock()->getArguments(),
                            join.getInputs()[0]))
      continue;
    OpBuilder builder(yield);
    next.set(sched::AppendOp::create(builder, join.getLoc(), join.getType(),
                                     join.getInputs()[0], join.getInputs()[1]));
    join.erase();
  }
}

/// Has a segment deliver the op's operands. One that the walker already holds
/// is shared instead, unless the op needs a tensor of its own.
static void copyOperands(Operation *op, bool needsOwn) {
  // One segment serves a loop's appends and its yield.
  Operation *first = op;
  while (isa_and_present<sched::AppendOp>(first->getPrevNode()))
    first = first->getPrevNode();
  GraphBuilder builder(first);
  for (OpOperand &operand : op->getOpOperands()) {
    Value value = operand.get();
    Operation *producer = value.getDefiningOp();
    bool isPiece = isa<sched::AppendOp>(op) && operand.getOperandNumber() == 1;
    if (needsOwn || isPiece || (producer && !isControlFlow(producer)))
      operand.set(IdentityOp::create(builder, value.getType(), value));
  }
}

static void prepare(FunctionOpInterface function, bool isEntry) {
  function.getFunctionBody().walk(makePersistent);
  function.getFunctionBody().walk(countNonZeros);
  SmallVector<YieldOp> yields;
  function.getFunctionBody().walk([&](YieldOp op) { yields.push_back(op); });
  llvm::for_each(yields, appendInPlace);
  // Others must go on seeing what a state argument held at the start.
  GraphBuilder start(&function.front().front());
  for (Value argument : function.getArguments()) {
    auto isVariableOp = [](OpOperand &use) {
      return isa<VariableFromTensorOp>(use.getOwner());
    };
    if (llvm::none_of(argument.getUses(), isVariableOp))
      continue;
    auto copy = IdentityOp::create(start, argument.getType(), argument);
    auto variable = VariableFromTensorOp::create(start, argument.getType(),
                                                 isEntry ? argument : copy);
    for (OpOperand &use : llvm::make_early_inc_range(argument.getUses())) {
      Operation *user = use.getOwner();
      if (user == copy || user == variable)
        continue;
      if (!isVariableOp(use)) {
        use.set(copy);
        continue;
      }
      user->replaceAllUsesWith(variable);
      user->erase();
    }
  }
  function.getFunctionBody().walk([&](Operation *op) {
    if (auto variable = dyn_cast<VariableFromTensorOp>(op)) {
      if (getVariableIdentity(variable) == variable)
        copyOperands(op, /*needsOwn=*/true);
    } else if (isControlFlow(op) || op->hasTrait<OpTrait::IsTerminator>()) {
      copyOperands(op, isEntry && op == &function.front().back());
    }
  });
}

namespace {

struct OutlineSegments final : impl::OutlineSegmentsPassBase<OutlineSegments> {
  void runOnOperation() override {
    auto functions =
        llvm::to_vector(getOperation().getOps<FunctionOpInterface>());
    Splitter splitter(getOperation());
    for (FunctionOpInterface function : functions) {
      if (function.isExternal())
        continue;
      prepare(function, /*isEntry=*/function == functions.front());
      splitter.split(function);
    }
  }
};

} // namespace

} // namespace mps
