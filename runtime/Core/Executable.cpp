#include "runtime/Core/Executable.h"

#include "kernels/Base/Allocation.h"
#include "kernels/Base/Cancellation.h"
#include "kernels/Base/Threads.h"
#include "kernels/Registry/Registry.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace mps {

/// Generated code lacks the type tag that UBSan would read before it.
[[clang::no_sanitize("function")]] static void
call(KernelFunction kernel, void *const *operands, int64_t begin, int64_t end) {
  kernel(operands, begin, end);
}

static void launch(KernelFunction kernel, void *const *operands,
                   const Step &step) {
  bool isSerial = step.count == 1 || step.work < minParallelKernelWork;
  shareOut(step.count,
           isSerial ? 1
                    : chooseThreadCount(static_cast<double>(step.work),
                                        minParallelKernelWork / 2.0),
           [&](int64_t begin, int64_t end, int) {
             call(kernel, operands, begin, end);
           });
}

/// The least that a run holds at once. Unlike an integer, the sum cannot wrap.
static double countBytes(const Program &program, const Sharing *sharing) {
  double bytes = 0;
  auto add = [&](size_t byteCount) { bytes += static_cast<double>(byteCount); };
  add(program.run.arenaBytes);
  std::ranges::for_each(program.constantBytes, add);
  for (const auto *specs : {&program.arguments, &program.results})
    for (const TensorSpec &spec : *specs)
      add(spec.getByteCount());
  std::set<std::string_view> packed;
  for (size_t i = 0; i < program.primitives.size(); ++i) {
    if (sharing && !sharing->keys.packings[i].empty() &&
        !packed.insert(sharing->keys.packings[i]).second)
      continue;
    add(getPackedBytes(program.primitives[i]));
  }
  return bytes;
}

Executable::Executable(Program program, std::vector<KernelFunction> kernels,
                       std::vector<WeightData> weights, const Sharing *sharing)
    : program(std::move(program)), kernels(std::move(kernels)),
      weights(std::move(weights)) {
  checkTotalMemory(countBytes(this->program, sharing));
  for (const PrimitiveSpec &spec : this->program.primitives)
    primitives.push_back(createPrimitive(spec, this->program.limits));
  prepare(sharing);
  runNeeds = getNeeds(this->program.run);
  findChains();
}

void Executable::findChains() {
  const std::vector<Step> &steps = program.run.steps;
  chains.resize(steps.size());
  for (size_t first = 0; first < steps.size(); ++first) {
    if (!steps[first].feedsNext)
      continue;
    std::vector<const BandStage *> candidates;
    for (size_t i = first; i == first || steps[i - 1].feedsNext; ++i)
      candidates.push_back(primitives[steps[i].index]->getBandStage());
    std::optional<BandChain> chain = BandChain::create(candidates);
    if (!chain)
      continue;
    runNeeds.scratchBytes =
        std::max(runNeeds.scratchBytes, chain->getScratchBytes());
    runNeeds.operandCount =
        std::max(runNeeds.operandCount, chain->getOperandCount());
    chains[first] = std::make_unique<BandChain>(*chain);
    first += chain->getLength() - 1;
  }
}

Workspace::Needs Executable::getNeeds(const Phase &phase) const {
  Workspace::Needs needs{phase.arenaBytes};
  for (const Step &step : phase.steps) {
    needs.operandCount = std::max(needs.operandCount, step.operands.size());
    if (step.kind == Step::Kind::RunPrimitive)
      needs.scratchBytes = std::max(needs.scratchBytes,
                                    primitives[step.index]->getScratchBytes());
  }
  return needs;
}

void Executable::run(std::span<Tensor *const> arguments,
                     std::vector<Tensor> &results, Workspace &workspace,
                     std::vector<Clock::time_point> *times) const {
  fitTensors(results, program.results);
  workspace.reserve(runNeeds);
  Frame frame{arguments, results, workspace, times};
  const std::vector<Step> &steps = program.run.steps;
  CancellationFlag cancellation = CancellationFlag::getCurrent();
  for (size_t next = 0;;) {
    if (frame.times)
      frame.times->push_back(Clock::now());
    if (next == steps.size())
      return;
    cancellation.check();
    if (chains[next]) {
      runChain(next, frame);
      next += chains[next]->getLength();
    } else {
      execute(steps[next++], frame);
    }
  }
}

void Executable::runChain(size_t firstStep, const Frame &frame) const {
  const BandChain &chain = *chains[firstStep];
  std::span<void *> operands(frame.workspace.operands.data(),
                             chain.getOperandCount());
  auto operand = operands.begin();
  for (const Step &step :
       std::span(program.run.steps).subspan(firstStep, chain.getLength()))
    for (const Address &address : step.operands)
      *operand++ = resolve(address, frame);

  // A profile shows the steps in turn. The last is left the rest of the time.
  std::array<Clock::duration, BandChain::maxLength> times{};
  chain.run(operands, frame.workspace.scratch.data(),
            std::span(times).first(frame.times ? chain.getLength() : 0));
  for (size_t i = 0; frame.times && i + 1 < chain.getLength(); ++i)
    frame.times->push_back(frame.times->back() + times[i]);
}

void *Executable::resolve(const Address &address, const Frame &frame) const {
  switch (address.space) {
  case Space::None:
    break;
  case Space::Argument:
    return frame.arguments[address.index]->data() + address.offset;
  case Space::Result:
    return frame.results[address.index].data() + address.offset;
  case Space::Weight:
    return const_cast<char *>(weights[address.index].bytes.data()) +
           address.offset;
  case Space::Arena:
    return frame.workspace.arena.data() + address.offset;
  case Space::Constant:
    return constants[address.index]->data() + address.offset;
  case Space::Kernel:
    return reinterpret_cast<void *>(kernels[address.index]);
  case Space::Symbols:
    return const_cast<int64_t *>(program.symbols.data()) + address.index;
  }
  return nullptr;
}

void Executable::execute(const Step &step, const Frame &frame) const {
  std::span<void *> operands(frame.workspace.operands.data(),
                             step.operands.size());
  for (size_t i = 0; i < operands.size(); ++i)
    operands[i] = resolve(step.operands[i], frame);

  switch (step.kind) {
  case Step::Kind::Kernel:
    launch(kernels[step.index], operands.data(), step);
    break;
  case Step::Kind::PackPrimitive:
    primitives[step.index]->pack(operands);
    break;
  case Step::Kind::RunPrimitive:
    primitives[step.index]->run(operands, frame.workspace.scratch.data());
    break;
  case Step::Kind::Copy:
    std::memcpy(operands[1], operands[0], step.count);
    break;
  }
}

} // namespace mps
