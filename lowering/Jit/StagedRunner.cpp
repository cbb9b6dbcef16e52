#include "lowering/Jit/StagedRunner.h"

#include "dialect/IR/ControlFlowOps.h"
#include "dialect/IR/StructureOps.h"
#include "dialect/Support/Errors.h"
#include "lowering/Driver/Arguments.h"
#include "lowering/Driver/Segments.h"
#include "runtime/Core/Steering.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace mps {

/// The bits of the one element of a loop bound.
static FailureOr<uint64_t> readBits(Operation *op, const Tensor &tensor) {
  if (failed(verifyOneElement(op, tensor.getSpec().getElementCount())))
    return failure();
  uint64_t bits = 0;
  std::memcpy(&bits, tensor.data(), tensor.getSpec().getByteCount());
  return bits;
}

static FailureOr<bool> readPredicate(Operation *op, const Tensor &tensor) {
  if (failed(verifyOneElement(op, tensor.getSpec().getElementCount())))
    return failure();
  return readPredicate(tensor.getSpec().type, tensor.data());
}

StagedRunner::StagedRunner(FunctionOpInterface entry, JitContext &context)
    : entry(entry), context(context), module(splitIntoSegments(entry)),
      symbols(*module) {}

llvm::Error StagedRunner::run(ArrayRef<Tensor *> arguments,
                              std::vector<Tensor> &results) {
  std::scoped_lock lock(mutex);
  if (llvm::Error error =
          checkArguments(entry, arguments, context.options.precision))
    return error;
  Values borrowed;
  for (Tensor *argument : arguments)
    borrowed.emplace_back(std::shared_ptr<Tensor>(), argument);

  DiagnosticCollector diagnostics(entry.getContext());
  Frame frame;
  FailureOr<Values> values =
      runBlock(symbols.lookup<FunctionOpInterface>(entry.getName()).front(),
               borrowed, frame);
  if (failed(values))
    return diagnostics.takeError("the run failed");
  results.clear();
  for (const std::shared_ptr<Tensor> &value : *values)
    results.push_back(std::move(*value));
  return llvm::Error::success();
}

void StagedRunner::resetVariables() {
  std::scoped_lock lock(mutex);
  persistent.clear();
}

FailureOr<StagedRunner::Values>
StagedRunner::runBlock(Block &block, const Values &arguments, Frame &frame) {
  auto define = [&](Operation *op, ValueRange names, const Values &tensors) {
    for (auto [name, tensor] : llvm::zip(names, tensors)) {
      if (failed(verifyShapeFits(op, tensor->getSpec().shape, name)))
        return failure();
      frame.values[name] = tensor;
    }
    return success();
  };
  if (failed(define(block.getParentOp(), block.getArguments(), arguments)))
    return failure();
  for (Operation &op : block) {
    Values operands;
    for (Value operand : op.getOperands())
      operands.push_back(frame.values.lookup(operand));
    if (&op == &block.back())
      return operands;
    FailureOr<Values> results = runOp(&op, operands, frame);
    if (failed(results) || failed(define(&op, op.getResults(), *results)))
      return failure();
  }
  return Values();
}

FailureOr<StagedRunner::Values>
StagedRunner::runOp(Operation *op, const Values &operands, Frame &frame) {
  using Result = FailureOr<Values>;
  return TypeSwitch<Operation *, Result>(op)
      .Case([&](func::CallOp) { return runSegment(op, operands); })
      .Case([&](VariableFromTensorOp) {
        if (!op->hasAttr(persistentAttrName))
          return operands;
        return Values{persistent.try_emplace(op, operands[0]).first->second};
      })
      .Case([&](IfOp) -> Result {
        FailureOr<bool> isTrue = readPredicate(op, *operands[0]);
        if (failed(isTrue))
          return failure();
        Region &taken = op->getRegion(*isTrue ? 0 : 1);
        return taken.empty() ? Values() : runBlock(taken.front(), {}, frame);
      })
      .Case([&](WhileOp) { return runWhile(op, operands, frame); })
      .Case([&](ForOp) { return runFor(op, operands, frame); })
      .Case([&](ControlDependencyOp dependency) {
        return runBlock(dependency.getRegion().front(), {}, frame);
      })
      .Case([&](CallOp call) -> Result {
        if (failed(verifyCallDepth(op, frame.callDepth)))
          return failure();
        Frame inner;
        inner.callDepth = frame.callDepth + 1;
        return runBlock(
            symbols.lookup<FunctionOpInterface>(call.getCallee()).front(),
            operands, inner);
      })
      // What is left are the constants that the segments have copied.
      .Default([](Operation *) { return Values(); });
}

FailureOr<StagedRunner::Values>
StagedRunner::runSegment(Operation *call, const Values &operands) {
  std::unique_ptr<JitFunction> &segment = segments[call];
  if (!segment)
    segment =
        std::make_unique<JitFunction>(symbols.lookup<FunctionOpInterface>(
                                          cast<func::CallOp>(call).getCallee()),
                                      context);
  std::vector<Tensor> results;
  if (llvm::Error error =
          segment->run(llvm::map_to_vector(
                           operands, [](auto &tensor) { return tensor.get(); }),
                       results))
    return emitAgain(call->getContext(), std::move(error));
  Values values;
  for (Tensor &result : results)
    values.push_back(std::make_shared<Tensor>(std::move(result)));
  return values;
}

FailureOr<StagedRunner::Values>
StagedRunner::runWhile(Operation *op, Values carried, Frame &frame) {
  Block &before = op->getRegion(0).front();
  for (FailureOr<Values> next = std::move(carried); succeeded(next);) {
    next = runBlock(before, *next, frame);
    if (failed(next))
      break;
    FailureOr<bool> goesOn = readPredicate(op, *next->front());
    if (failed(goesOn))
      break;
    next->erase(next->begin());
    if (!*goesOn)
      return next;
    next = runBlock(op->getRegion(1).front(), *next, frame);
  }
  return failure();
}

FailureOr<StagedRunner::Values>
StagedRunner::runFor(Operation *op, const Values &operands, Frame &frame) {
  Type type = elementTypeOf(op->getOperand(0));
  Shape bounds;
  for (const std::shared_ptr<Tensor> &bound :
       ArrayRef(operands).take_front(3)) {
    FailureOr<uint64_t> bits = readBits(op, *bound);
    if (failed(bits))
      return failure();
    bounds.push_back(getInt64(APInt(getBitWidth(type), *bits), type));
  }
  FailureOr<uint64_t> tripCount =
      getTripCount(op, bounds[0], bounds[1], bounds[2]);
  if (failed(tripCount))
    return failure();

  FailureOr<Values> carried = Values(llvm::drop_begin(operands, 3));
  for (uint64_t trip = 0; trip < *tripCount && succeeded(carried); ++trip) {
    uint64_t index = bounds[0] + trip * bounds[2];
    auto counter = std::make_shared<Tensor>(operands[0]->getSpec());
    std::memcpy(counter->data(), &index, counter->getSpec().getByteCount());
    carried->insert(carried->begin(), counter);
    carried = runBlock(op->getRegion(0).front(), *carried, frame);
  }
  return carried;
}

} // namespace mps
