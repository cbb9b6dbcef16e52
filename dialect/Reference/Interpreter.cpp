#include "dialect/Reference/Interpreter.h"

#include "dialect/IR/ControlFlowOps.h"
#include "dialect/IR/Signature.h"
#include "dialect/IR/StructureOps.h"
#include "dialect/Reference/Evaluators.h"
#include "dialect/Support/Errors.h"
#include "dialect/Transforms/Decomposition/Decompose.h"
#include "kernels/Base/Cancellation.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace mps {

Grid Interpreter::settle(Grid value, Type declared) const {
  return std::move(value).roundTo(isWide ? getWideType(declared) : declared);
}

FailureOr<SmallVector<Grid>> Interpreter::run(FunctionOpInterface function,
                                              MutableArrayRef<Grid> arguments) {
  Frame frame;
  FailureOr<Values> results =
      runBlock(function.front(), Values(arguments), frame);
  if (failed(results))
    return failure();
  for (unsigned index : getStateArguments(function)) {
    Grid state = frame.variables.lookup_or(function.getArgument(index),
                                           arguments[index]);
    arguments[index] = settle(state, state.getElementType());
  }
  for (Grid &result : *results)
    result = settle(result, result.getElementType());
  return results;
}

Grid &Interpreter::getVariable(Value variable, Frame &frame) {
  if (variable.getDefiningOp<VariableOp>())
    return persistent[variable];
  return frame.variables[getVariableIdentity(variable)];
}

Grid Interpreter::getValue(Value value, Frame &frame) {
  return isVariable(value) ? getVariable(value, frame) : frame.values.at(value);
}

FailureOr<SmallVector<Grid>>
Interpreter::runBlock(Block &block, Values arguments, Frame &frame) {
  for (auto [argument, value] : llvm::zip(block.getArguments(), arguments)) {
    if (failed(
            verifyShapeFits(block.getParentOp(), value.getShape(), argument)))
      return failure();
    frame.values[argument] = std::move(value);
  }

  // Constants are read when needed and values dropped when done with, since
  // each element takes eight bytes here.
  DenseMap<Value, Operation *> lastUsers;
  for (Operation &op : block)
    op.walk([&](Operation *user) {
      for (Value operand : user->getOperands())
        if (operand.getParentBlock() == &block)
          lastUsers[operand] = &op;
    });

  for (Operation &op : block) {
    if (isa<ConstantOp>(op))
      continue;
    checkCancellation();
    Values operands;
    for (Value operand : op.getOperands()) {
      auto constant = operand.getDefiningOp<ConstantOp>();
      std::optional<Grid> value = constant ? readConstant(constant.getValue())
                                           : getValue(operand, frame);
      if (!value)
        return constant.emitOpError("has no data");
      operands.push_back(std::move(*value));
    }
    if (op.hasTrait<OpTrait::IsTerminator>())
      return operands;
    for (Value operand : op.getOperands())
      if (op.getNumRegions() == 0 && lastUsers.lookup(operand) == &op)
        frame.values.erase(operand);

    FailureOr<Values> results = runOp(&op, std::move(operands), frame);
    if (failed(results))
      return failure();
    for (auto [result, value] : llvm::zip(op.getResults(), *results)) {
      if (failed(verifyShapeFits(&op, value.getShape(), result)))
        return failure();
      frame.values[result] = std::move(value);
    }
  }
  return Values();
}

FailureOr<SmallVector<Grid>> Interpreter::runOp(Operation *op, Values operands,
                                                Frame &frame) {
  return TypeSwitch<Operation *, FailureOr<Values>>(op)
      .Case([&](VariableOp variable) -> FailureOr<Values> {
        if (persistent.contains(variable))
          return Values();
        std::optional<Grid> initial = readConstant(variable.getValue());
        if (!initial)
          return variable.emitOpError("has no data");
        persistent[variable] = *initial;
        return Values();
      })
      .Case([&](VariableFromTensorOp variable) {
        Value identity = getVariableIdentity(variable);
        if (identity == variable || !frame.variables.contains(identity))
          frame.variables[identity] = operands[0];
        return Values();
      })
      .Case([&](ReadVariableOp) { return operands; })
      .Case([&](AssignVariableOp assign) -> FailureOr<Values> {
        if (operands[0].getShape() != operands[1].getShape())
          return assign.emitOpError("cannot change a variable's shape");
        getVariable(assign.getVariable(), frame) = operands[1];
        return Values();
      })
      .Case([&](IfOp) { return runIf(op, operands, frame); })
      .Case([&](WhileOp) { return runWhile(op, std::move(operands), frame); })
      .Case([&](ForOp) { return runFor(op, operands, frame); })
      .Case([&](CallOp) { return runCall(op, std::move(operands), frame); })
      .Case([&](ControlDependencyOp dependency) {
        return runBlock(dependency.getRegion().front(), {}, frame);
      })
      .Default([&](Operation *) { return evaluate(op, operands, frame); });
}

FailureOr<SmallVector<Grid>>
Interpreter::runIf(Operation *op, const Values &operands, Frame &frame) {
  if (failed(verifyOneElement(op, operands[0].size())))
    return failure();
  Region &taken = op->getRegion(operands[0].atOffset(0).isTrue() ? 0 : 1);
  return taken.empty() ? Values() : runBlock(taken.front(), {}, frame);
}

FailureOr<SmallVector<Grid>>
Interpreter::runWhile(Operation *op, Values carried, Frame &frame) {
  while (true) {
    FailureOr<Values> tested =
        runBlock(op->getRegion(0).front(), std::move(carried), frame);
    if (failed(tested) || failed(verifyOneElement(op, tested->front().size())))
      return failure();
    Values forwarded(llvm::drop_begin(*tested));
    if (!tested->front().atOffset(0).isTrue())
      return forwarded;
    FailureOr<Values> next =
        runBlock(op->getRegion(1).front(), std::move(forwarded), frame);
    if (failed(next))
      return failure();
    carried = std::move(*next);
  }
}

FailureOr<SmallVector<Grid>>
Interpreter::runFor(Operation *op, const Values &operands, Frame &frame) {
  Shape bounds;
  for (const Grid &bound : ArrayRef(operands).take_front(3)) {
    if (failed(verifyOneElement(op, bound.size())))
      return failure();
    bounds.push_back(bound.atOffset(0).index());
  }
  FailureOr<uint64_t> tripCount =
      getTripCount(op, bounds[0], bounds[1], bounds[2]);
  if (failed(tripCount))
    return failure();

  FailureOr<Values> carried = Values(llvm::drop_begin(operands, 3));
  for (uint64_t trip = 0; trip < *tripCount && succeeded(carried); ++trip) {
    Grid counter = operands[0];
    counter.setAtOffset(0, bounds[0] + trip * bounds[2]);
    carried->insert(carried->begin(), counter);
    carried = runBlock(op->getRegion(0).front(), std::move(*carried), frame);
  }
  return carried;
}

FailureOr<SmallVector<Grid>>
Interpreter::runCall(Operation *op, Values operands, Frame &frame) {
  if (failed(verifyCallDepth(op, frame.callDepth)))
    return failure();
  Frame inner;
  inner.callDepth = frame.callDepth + 1;
  return runBlock(cast<CallOp>(op).findCallee().front(), std::move(operands),
                  inner);
}

static Value buildIntegers(GraphBuilder &builder, const Grid &grid) {
  SmallVector<APInt> values;
  for (int64_t offset : llvm::seq(grid.size()))
    values.push_back(APInt(64, grid.atOffset(offset).getBits())
                         .trunc(grid.getType().getElementTypeBitWidth()));
  return builder.constant(DenseElementsAttr::get(grid.getType(), values));
}

FailureOr<SmallVector<Grid>>
Interpreter::evaluate(Operation *op, const Values &operands, Frame &frame) {
  if (!isa<GraphOp>(op))
    return emitUnsupported(op) << "is not an op of the mps dialect";

  // A copy of the op on this run's shapes and axes, so that its own rule
  // checks them and gives its result types.
  Block scratch;
  GraphBuilder builder(op->getLoc(), op->getContext());
  builder.setInsertionPointToEnd(&scratch);
  SmallVector<Value> shapeOperands = cast<GraphOp>(op).getShapeOperands();
  Operands in;
  SmallVector<Value> boundOperands;
  for (auto [operand, value] : llvm::zip(op->getOperands(), operands)) {
    Type type = value.getType().clone(elementTypeOf(operand));
    boundOperands.push_back(llvm::is_contained(shapeOperands, operand) ||
                                    isConstantInts(operand)
                                ? buildIntegers(builder, value)
                                : scratch.addArgument(type, op->getLoc()));
    // A narrow input or constant must look like any other value of its type.
    Type wide = getWideType(value.getElementType());
    in[boundOperands.back()] =
        isWide && wide != value.getElementType() && !frame.isExact
            ? value.roundTo(wide)
            : value;
  }
  Operation *bound = builder.clone(*op);
  bound->setOperands(boundOperands);
  if (failed(bindResultTypes(bound)))
    return failure();

  FailureOr<Values> results = failure();
  if (const EvaluatorTable::Evaluator *direct =
          EvaluatorTable::get().find(bound)) {
    results = (*direct)(in, bound);
  } else if (hasOnlyEmptyResults(bound)) {
    results = Values(llvm::map_range(bound->getResultTypes(),
                                     [](Type type) { return Grid(type); }));
  } else {
    auto expansion = DecompositionTable::get().expand(bound);
    if (failed(expansion))
      return failure();
    GraphReturnOp::create(builder, *expansion);
    bound->erase();
    Frame exact;
    exact.isExact = true;
    results = runBlock(
        scratch,
        llvm::map_to_vector(scratch.getArguments(),
                            [&](Value argument) { return in.at(argument); }),
        exact);
  }
  if (succeeded(results) && !frame.isExact)
    for (auto [value, result] : llvm::zip(*results, op->getResults()))
      value = settle(std::move(value), elementTypeOf(result));
  return results;
}

} // namespace mps
