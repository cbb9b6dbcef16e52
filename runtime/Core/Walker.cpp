#include "runtime/Core/Walker.h"

#include "kernels/Base/Cancellation.h"
#include "runtime/Core/GrowingVector.h"
#include "runtime/Core/Pool.h"
#include "runtime/Core/SizeRules.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <stdexcept>

namespace mps {

/// The bits of the one element, moved to the top of the word.
static uint64_t readTopBits(const Tensor &tensor) {
  size_t byteCount = getByteWidth(tensor.getSpec().type);
  uint64_t bits = 0;
  std::memcpy(&bits, tensor.data(), byteCount);
  return bits << (64 - 8 * byteCount);
}

/// True unless the element is zero, of either sign.
static bool readPredicate(const Tensor &tensor) {
  return readTopBits(tensor) << (isFloat(tensor.getSpec().type) ? 1 : 0) != 0;
}

static int64_t readBound(const Tensor &tensor) {
  return readInteger(tensor, 0);
}

namespace {

using Kind = FlowStep::Kind;
using Register = std::shared_ptr<Tensor>;
/// What one execution of a step gave. Its registers share the ownership.
using Results = std::shared_ptr<std::vector<Tensor>>;

struct StepMemory {
  /// All that the step has given.
  std::vector<Results> results;
  GrowingVector growing;
};

/// What one run at a time works with. It only grows.
struct Memory {
  /// The registers, for each depth of calls.
  std::deque<std::vector<Register>> frames;
  /// For each step of each routine.
  std::vector<std::vector<StepMemory>> steps;
  /// What a jump, a call or a return hands over.
  std::vector<Register> passed;
  std::vector<Tensor *> arguments;
};

class Walker final : public Runnable {
public:
  Walker(Flow flow, std::vector<std::unique_ptr<Runnable>> segments)
      : flow(std::move(flow)), segments(std::move(segments)),
        variables(this->flow.variableCount) {}

  void run(std::span<Tensor *const> arguments,
           std::vector<Tensor> &results) override;

  void resetVariables() override {
    std::scoped_lock turn(variablesMutex);
    std::ranges::fill(variables, nullptr);
  }

private:
  /// Takes the arguments from `memory.passed`, and leaves the results there.
  /// Those of the outermost call go to `delivered` instead.
  void walk(size_t routine, size_t depth, Memory &memory,
            std::vector<Tensor> &delivered);
  /// For a segment, or an advance.
  void compute(const FlowStep &step, std::span<Tensor *const> inputs,
               std::vector<Tensor> &results);

  const Flow flow;
  const std::vector<std::unique_ptr<Runnable>> segments;
  Pool<Memory> memories;
  std::mutex variablesMutex;
  std::vector<Register> variables;
};

} // namespace

static bool isBelowBound(const FlowStep &step,
                         std::span<Tensor *const> inputs) {
  if (int64_t stride = readBound(*inputs[2]); stride <= 0)
    throw std::invalid_argument(step.origin +
                                "needs a positive step, but has " +
                                std::to_string(stride));
  return readBound(*inputs[0]) < readBound(*inputs[1]);
}

/// Results that no register names any more, or else new ones.
static const Results &findUnused(std::vector<Results> &earlier) {
  auto unused = std::ranges::find(earlier, 1, &Results::use_count);
  return unused != earlier.end()
             ? *unused
             : earlier.emplace_back(std::make_shared<std::vector<Tensor>>());
}

void Walker::run(std::span<Tensor *const> arguments,
                 std::vector<Tensor> &results) {
  std::unique_lock turn(variablesMutex, std::defer_lock);
  if (!variables.empty())
    turn.lock();
  auto memory = memories.borrow();
  memory->steps.resize(flow.routines.size());
  memory->passed.clear();
  for (Tensor *argument : arguments)
    memory->passed.emplace_back(Register(), argument);
  walk(/*routine=*/0, /*depth=*/0, *memory, results);
}

void Walker::compute(const FlowStep &step, std::span<Tensor *const> inputs,
                     std::vector<Tensor> &results) {
  if (step.kind == Kind::Segment) {
    segments[step.index]->run(inputs, results);
    return;
  }
  // Stopping at the bound keeps the index within its type.
  auto index = static_cast<uint64_t>(readBound(*inputs[0]));
  index +=
      std::min<uint64_t>(readBound(*inputs[1]) - index, readBound(*inputs[2]));
  const TensorSpec &spec = inputs[0]->getSpec();
  fitTensors(results, {&spec, 1});
  std::memcpy(results[0].data(), &index, getByteWidth(spec.type));
}

void Walker::walk(size_t routine, size_t depth, Memory &memory,
                  std::vector<Tensor> &delivered) {
  const std::vector<FlowStep> &steps = flow.routines[routine].steps;
  memory.steps[routine].resize(steps.size());
  std::vector<Register> &registers = depth < memory.frames.size()
                                         ? memory.frames[depth]
                                         : memory.frames.emplace_back();
  registers.swap(memory.passed);
  registers.resize(flow.routines[routine].registerCount);
  auto pass = [&](const FlowStep &step) {
    memory.passed.clear();
    for (size_t input : step.inputs)
      memory.passed.push_back(registers[input]);
  };
  auto receive = [&](const FlowStep &step) {
    for (size_t i = 0; i < step.outputs.size(); ++i)
      registers[step.outputs[i]] = std::move(memory.passed[i]);
  };

  std::vector<Tensor *> &inputs = memory.arguments;
  for (size_t next = 0;;) {
    StepMemory &own = memory.steps[routine][next];
    const FlowStep &step = steps[next++];
    inputs.clear();
    for (size_t input : step.inputs)
      step.checkInput(inputs.emplace_back(registers[input].get())->getSpec());

    switch (step.kind) {
    case Kind::Segment:
    case Kind::Advance: {
      if (depth == 0 && steps[next].kind == Kind::Return &&
          steps[next].inputs == step.outputs) {
        compute(step, inputs, delivered);
        registers.clear();
        return;
      }
      for (size_t output : step.outputs)
        registers[output] = nullptr;
      const Results &results = findUnused(own.results);
      compute(step, inputs, *results);
      for (size_t i = 0; i < step.outputs.size(); ++i)
        registers[step.outputs[i]] = {results, &(*results)[i]};
      break;
    }
    case Kind::Call:
      checkCancellation();
      flow.checkDepth(step, depth);
      pass(step);
      walk(step.index, depth + 1, memory, delivered);
      receive(step);
      break;
    case Kind::Return:
      pass(step);
      registers.clear();
      if (depth == 0)
        delivered.clear();
      return;
    case Kind::Jump:
      checkCancellation();
      pass(step);
      receive(step);
      next = step.index;
      break;
    case Kind::JumpUnless:
      next = readPredicate(*inputs[0]) ? next : step.index;
      break;
    case Kind::JumpUnlessBelow:
      next = isBelowBound(step, inputs) ? next : step.index;
      break;
    case Kind::Append:
      registers[step.outputs[0]] = own.growing.append(*inputs[0], *inputs[1]);
      break;
    case Kind::Persist:
      if (!variables[step.index])
        variables[step.index] = std::make_shared<Tensor>(inputs[0]->clone());
      registers[step.outputs[0]] = variables[step.index];
      break;
    case Kind::CheckShape:
      break;
    }
  }
}

std::unique_ptr<Runnable>
createWalker(Flow flow, std::vector<std::unique_ptr<Runnable>> segments) {
  return std::make_unique<Walker>(std::move(flow), std::move(segments));
}

} // namespace mps
