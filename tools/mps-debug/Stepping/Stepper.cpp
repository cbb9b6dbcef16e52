#include "tools/mps-debug/Stepping/Stepper.h"

#include "dialect/IR/Signature.h"
#include "dialect/IR/StructureOps.h"
#include "dialect/Support/Errors.h"
#include "runtime/Io/Elements.h"
#include "tools/mps-debug/Stepping/Figures.h"
#include "tools/mps-debug/Weights.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"
#include <malloc.h>

using namespace mlir;

namespace mps::debug {

Stepper::Stepper(FunctionOpInterface function, EngineMaker makeEngine)
    : function(function), makeEngine(std::move(makeEngine)) {
  // Each layer frees what the next allocates. Pages that went back to the
  // system would cost more to touch again than most layers take.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
}

static Pair share(Tensor tensor) {
  SharedTensor wide = widen(std::make_shared<Tensor>(std::move(tensor)));
  return {wide, wide};
}

static Number getScalar(const Pair &pair) {
  if (pair.guide->view().size() != 1)
    throw std::invalid_argument("a predicate or a bound must have one element");
  return getElement(pair.guide->view(), 0).real();
}

std::vector<Pair> Stepper::run(std::vector<Tensor> arguments) {
  persistent.clear();
  Pairs given;
  for (auto [argument, tensor] : llvm::zip(function.getArguments(), arguments))
    pass(argument, given.emplace_back(share(std::move(tensor))));
  Frame frame;
  for (unsigned index : getStateArguments(function))
    frame.variables[function.getArgument(index)] = given[index];
  Pairs results = runBlock(function.front(), std::move(given), frame);
  for (unsigned index : getStateArguments(function))
    results.push_back(frame.variables.at(function.getArgument(index)));
  return results;
}

SharedTensor Stepper::computeConstant(Value value) {
  std::unique_ptr<Piece> &piece = constantPieces[value];
  if (!piece)
    piece = std::make_unique<Piece>(Layer{.outputs = {value}}, makeEngine);
  return piece->run({}).front();
}

Pair &Stepper::getVariable(Value variable, Frame &frame) {
  if (variable.getDefiningOp<VariableOp>())
    return persistent[variable];
  return frame.variables[getVariableIdentity(variable)];
}

std::vector<Pair> Stepper::getAll(ValueRange values, Frame &frame) {
  Pairs pairs;
  for (Value value : values) {
    if (plan.isConstant(value)) {
      SharedTensor constant = computeConstant(value);
      pairs.push_back({constant, constant});
    } else {
      pairs.push_back(isVariable(value) ? getVariable(value, frame)
                                        : frame.values.at(value));
    }
  }
  return pairs;
}

std::vector<Pair> Stepper::runBlock(Block &block, Pairs arguments,
                                    Frame &frame) {
  for (auto [argument, pair] : llvm::zip(block.getArguments(), arguments))
    frame.values[argument] = std::move(pair);
  for (const Layer &layer : plan.getLayers(block)) {
    Operation *op = layer.ops.front();
    if (layer.isPure) {
      runPure(layer, frame);
    } else {
      Pairs results = runEffect(op, getAll(op->getOperands(), frame), frame);
      for (auto [result, pair] : llvm::zip(op->getResults(), results)) {
        pass(result, pair);
        frame.values[result] = std::move(pair);
      }
    }
    for (Value value : layer.dying)
      frame.values.erase(value);
  }
  return getAll(block.getTerminator()->getOperands(), frame);
}

void Stepper::runPure(const Layer &layer, Frame &frame) {
  if (layer.outputs.empty())
    return;
  Piece &piece = pieces
                     .try_emplace(&layer, layer, makeEngine,
                                  [&](GraphBuilder &builder, Operation *copy) {
                                    return makeTap(builder, copy);
                                  })
                     .first->second;
  Step step{layer, piece, getAll(layer.inputs.getArrayRef(), frame)};
  auto getTrack = [&](SharedTensor Pair::*track) {
    return llvm::map_to_vector(step.operands, std::mem_fn(track));
  };
  std::vector<SharedTensor> guides = piece.run(getTrack(&Pair::guide)),
                            owns = guides;
  // A rounding may have changed a shape, so that the operands no longer fit.
  if (getTrack(&Pair::own) != getTrack(&Pair::guide))
    llvm::consumeError(
        catchIntoError([&] { owns = piece.run(getTrack(&Pair::own)); }));

  for (size_t i = 0; i < layer.outputs.size(); ++i)
    step.results.push_back({std::move(owns[i]), std::move(guides[i])});
  for (auto [op, answer] :
       llvm::zip(piece.tapped, llvm::drop_begin(owns, layer.outputs.size())))
    if (getElement(answer->view(), 0).real() != 0)
      step.alerts.push_back(op);
  settle(step);
  for (auto [output, pair] : llvm::zip(layer.outputs, step.results))
    frame.values[output] = std::move(pair);
}

std::vector<Pair> Stepper::runEffect(Operation *op, Pairs operands,
                                     Frame &frame) {
  return TypeSwitch<Operation *, Pairs>(op)
      .Case([&](VariableOp variable) {
        if (!persistent.contains(variable))
          persistent[variable] = share(takeOrThrow(readHeldValue(op)));
        return Pairs();
      })
      .Case([&](VariableFromTensorOp variable) {
        Value identity = getVariableIdentity(variable);
        if (identity == variable || !frame.variables.contains(identity))
          frame.variables[identity] = operands[0];
        return Pairs();
      })
      .Case([&](AssignVariableOp assign) {
        getVariable(assign.getVariable(), frame) = operands[1];
        return Pairs();
      })
      .Case([&](IfOp) {
        Region &taken = op->getRegion(getScalar(operands[0]) != 0 ? 0 : 1);
        return taken.empty() ? Pairs() : runBlock(taken.front(), {}, frame);
      })
      .Case([&](WhileOp loop) {
        return runWhile(loop, std::move(operands), frame);
      })
      .Case(
          [&](ForOp loop) { return runFor(loop, std::move(operands), frame); })
      .Case([&](CallOp call) {
        DiagnosticCollector diagnostics(op->getContext());
        if (failed(verifyCallDepth(op, callDepth)))
          throwIfFailed(diagnostics.takeError(""));
        llvm::SaveAndRestore deeper(callDepth, callDepth + 1);
        Frame inner;
        return runBlock(call.findCallee().front(), std::move(operands), inner);
      })
      .Case([&](ControlDependencyOp) {
        return runBlock(op->getRegion(0).front(), {}, frame);
      })
      .Default([&](Operation *) { return operands; });
}

std::vector<Pair> Stepper::runWhile(WhileOp loop, Pairs carried, Frame &frame) {
  while (true) {
    Pairs tested =
        runBlock(loop.getBefore().front(), std::move(carried), frame);
    bool goesOn = getScalar(tested.front()) != 0;
    tested.erase(tested.begin());
    if (!goesOn)
      return tested;
    carried = runBlock(loop.getAfter().front(), std::move(tested), frame);
  }
}

std::vector<Pair> Stepper::runFor(ForOp loop, Pairs operands, Frame &frame) {
  Number lower = getScalar(operands[0]), upper = getScalar(operands[1]),
         step = getScalar(operands[2]);
  auto toIndex = [](Number bound) {
    return static_cast<int64_t>(std::min<Number>(bound, INT64_MAX));
  };
  DiagnosticCollector diagnostics(loop.getContext());
  FailureOr<uint64_t> tripCount =
      getTripCount(loop, toIndex(lower), toIndex(upper), toIndex(step));
  if (failed(tripCount))
    throwIfFailed(diagnostics.takeError(""));

  Pairs carried(operands.begin() + 3, operands.end());
  for (uint64_t trip = 0; trip < *tripCount; ++trip) {
    Tensor counter(operands[0].guide->getSpec());
    setElement(counter, 0, lower + trip * step);
    carried.insert(carried.begin(), share(std::move(counter)));
    carried = runBlock(loop.getRegion().front(), std::move(carried), frame);
  }
  return carried;
}

} // namespace mps::debug
