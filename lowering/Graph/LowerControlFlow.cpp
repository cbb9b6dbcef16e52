#include "dialect/IR/ControlFlowOps.h"
#include "dialect/IR/StructureOps.h"
#include "lowering/Graph/Functions.h"
#include "lowering/Sched/Ops.h"
#include "lowering/Sched/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace mps {

#define GEN_PASS_DEF_LOWERCONTROLFLOWPASS
#include "lowering/Sched/Passes.h.inc"

namespace {

/// Replaces one op. New blocks keep the order of the source, so a value's
/// definition stays above its uses.
class OpLowering {
public:
  /// `pending` gets the blocks of the op's regions, once they lie outside it.
  OpLowering(Operation *op, SmallVectorImpl<Block *> &pending)
      : op(op), builder(op), pending(pending) {}

  void lower(IfOp);
  void lower(WhileOp loop);
  void lower(ForOp loop);
  void lower(ControlDependencyOp);
  void lower(CallOp call, func::FuncOp callee);
  void lower(VariableFromTensorOp variable);

private:
  template <typename Op, typename... Arguments>
  Op create(Arguments &&...arguments) {
    auto made = Op::create(builder, op->getLoc(),
                           std::forward<Arguments>(arguments)...);
    made->setDiscardableAttr(sched::originAttrName,
                             op->getName().getIdentifier());
    return made;
  }

  SmallVector<Value> fit(ValueRange values, TypeRange types);
  void jump(Block *target, ValueRange values);
  /// A block before `target` that only jumps there.
  Block *createEdge(Block *target, ValueRange values);
  /// Ends the block before the op. What follows the op becomes `rest`, whose
  /// arguments stand for its results.
  void cut();
  /// Moves the region's block before `rest`.
  Block *open(Region &region);
  /// Goes on in place of the block's terminator, and gives its operands.
  SmallVector<Value> reopenEnd(Block *block);

  Operation *op;
  OpBuilder builder;
  SmallVectorImpl<Block *> &pending;
  Block *rest = nullptr;
};

} // namespace

SmallVector<Value> OpLowering::fit(ValueRange values, TypeRange types) {
  SmallVector<Value> fitted;
  for (auto [value, type] : llvm::zip_equal(values, types))
    fitted.push_back(
        value.getType() == type ? value : create<sched::FitOp>(type, value));
  return fitted;
}

void OpLowering::jump(Block *target, ValueRange values) {
  create<cf::BranchOp>(target, fit(values, target->getArgumentTypes()));
}

Block *OpLowering::createEdge(Block *target, ValueRange values) {
  OpBuilder::InsertionGuard guard(builder);
  Block *edge = builder.createBlock(target);
  jump(target, values);
  return edge;
}

void OpLowering::cut() {
  Block *head = op->getBlock();
  rest = head->splitBlock(op);
  for (Value result : op->getResults())
    result.replaceAllUsesWith(
        rest->addArgument(result.getType(), op->getLoc()));
  builder.setInsertionPointToEnd(head);
}

Block *OpLowering::open(Region &region) {
  Block *block = &region.front();
  block->moveBefore(rest);
  pending.push_back(block);
  return block;
}

SmallVector<Value> OpLowering::reopenEnd(Block *block) {
  SmallVector<Value> values = block->back().getOperands();
  block->back().erase();
  builder.setInsertionPointToEnd(block);
  return values;
}

void OpLowering::lower(IfOp) {
  cut();
  Block *ifTrue = open(op->getRegion(0));
  Block *ifFalse = op->getRegion(1).empty() ? rest : open(op->getRegion(1));
  create<sched::BranchOp>(op->getOperand(0), ifTrue, ifFalse);
  for (Block *block : {ifTrue, ifFalse})
    if (block != rest)
      jump(rest, reopenEnd(block));
}

void OpLowering::lower(WhileOp loop) {
  cut();
  Block *test = open(loop.getBefore());
  Block *body = open(loop.getAfter());
  jump(test, loop.getInitial());
  jump(test, reopenEnd(body));
  SmallVector<Value> tested = reopenEnd(test);
  ValueRange values = ValueRange(tested).drop_front();
  Block *enter = createEdge(body, values);
  create<sched::BranchOp>(tested.front(), enter, createEdge(rest, values));
}

void OpLowering::lower(ForOp loop) {
  cut();
  Block *body = open(loop.getRegion());
  Block *test = new Block;
  test->insertBefore(body);
  Value index = test->addArgument(loop.getLower().getType(), op->getLoc());
  // What is carried must fit the body or the results, whichever comes next.
  for (auto [inner, result] : llvm::zip_equal(body->getArguments().drop_front(),
                                              loop.getResultTypes()))
    test->addArgument(inner.getType() == result
                          ? result
                          : UnrankedTensorType::get(elementTypeOf(inner)),
                      op->getLoc());
  auto jumpToTest = [&](Value first, ValueRange carried) {
    jump(test,
         llvm::to_vector(llvm::concat<Value>(ValueRange(first), carried)));
  };

  jumpToTest(loop.getLower(), loop.getInitial());
  SmallVector<Value> yielded = reopenEnd(body);
  jumpToTest(create<sched::AdvanceOp>(index, loop.getUpper(), loop.getStep()),
             yielded);
  builder.setInsertionPointToEnd(test);
  Block *enter = createEdge(body, test->getArguments());
  create<sched::BranchBelowOp>(
      index, loop.getUpper(), loop.getStep(), enter,
      createEdge(rest, test->getArguments().drop_front()));
}

void OpLowering::lower(ControlDependencyOp) {
  cut();
  Block *body = open(op->getRegion(0));
  jump(body, {});
  jump(rest, reopenEnd(body));
}

void OpLowering::lower(CallOp call, func::FuncOp callee) {
  auto made = create<func::CallOp>(
      callee, fit(call.getInputs(), callee.getArgumentTypes()));
  call.replaceAllUsesWith(fit(made.getResults(), call.getResultTypes()));
}

/// The operand is a tensor of the variable's own, which segments write to.
void OpLowering::lower(VariableFromTensorOp variable) {
  Value tensor = fit(variable.getInput(), variable.getType()).front();
  if (op->hasAttr(persistentAttrName))
    tensor = create<sched::PersistOp>(tensor);
  variable.replaceAllUsesWith(tensor);
}

static void lowerBody(func::FuncOp function, const SymbolTable &symbols) {
  SmallVector<Block *> pending{&function.front()};
  while (!pending.empty()) {
    // From the end, so that each cut moves only the ops up to the next one.
    for (Operation *op : llvm::to_vector(llvm::make_pointer_range(
             llvm::reverse(*pending.pop_back_val())))) {
      OpLowering lowering(op, pending);
      TypeSwitch<Operation *>(op)
          .Case<IfOp, WhileOp, ForOp, ControlDependencyOp,
                VariableFromTensorOp>([&](auto known) {
            lowering.lower(known);
            op->erase();
          })
          .Case([&](CallOp call) {
            lowering.lower(call,
                           symbols.lookup<func::FuncOp>(call.getCallee()));
            op->erase();
          });
    }
  }
}

namespace {

struct LowerControlFlow final
    : impl::LowerControlFlowPassBase<LowerControlFlow> {
  void runOnOperation() override {
    SmallVector<func::FuncOp> routines;
    for (FunctionOpInterface function : llvm::make_early_inc_range(
             getOperation().getOps<FunctionOpInterface>())) {
      if (function.isExternal() || function->hasAttr(sched::segmentAttrName))
        continue;
      routines.push_back(takeAsFunc(function));
      OpBuilder(function).insert(routines.back());
      function.erase();
    }
    SymbolTable symbols(getOperation());
    for (func::FuncOp routine : routines)
      lowerBody(routine, symbols);
  }
};

} // namespace

} // namespace mps
