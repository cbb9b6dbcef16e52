#include "runtime/Executable.h"

#include <algorithm>
#include <cstring>
#include <omp.h>
#include <sys/mman.h>
#include <unistd.h>

namespace mps {

struct Executable::Frame {
  std::span<std::byte *const> arguments;
  std::span<std::byte *const> results;
  Workspace &workspace;
};

/// Gives each thread one contiguous share, so that consecutive kernels over
/// the same rows find them in the same core's cache.
static void launch(KernelFunction kernel, void *const *operands,
                   int64_t taskCount) {
  if (taskCount == 1 || omp_get_max_threads() == 1) {
    kernel(operands, 0, taskCount);
    return;
  }
#pragma omp parallel default(none) shared(kernel, operands, taskCount)
  {
    int64_t threads = omp_get_num_threads();
    int64_t thread = omp_get_thread_num();
    kernel(operands, taskCount * thread / threads,
           taskCount * (thread + 1) / threads);
  }
}

static void dropPages(std::span<const char> bytes) {
  auto pageBytes = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  void *start = const_cast<char *>(bytes.data());
  size_t size = bytes.size();
  if (std::align(pageBytes, pageBytes, start, size))
    madvise(start, size - size % pageBytes, MADV_DONTNEED);
}

Executable::Executable(Program program, std::vector<KernelFunction> kernels,
                       std::vector<WeightData> weights)
    : program(std::move(program)), kernels(std::move(kernels)),
      weights(std::move(weights)), constants(this->program.constantsBytes) {
  for (const PrimitiveSpec &spec : this->program.primitives)
    primitives.push_back(createPrimitive(spec));
  prepare();
}

Workspace Executable::createWorkspace(const Phase &phase) const {
  size_t scratchBytes = 0;
  size_t operandCount = 0;
  for (const Step &step : phase.steps) {
    operandCount = std::max(operandCount, step.operands.size());
    if (step.kind == Step::Kind::RunPrimitive)
      scratchBytes =
          std::max(scratchBytes, primitives[step.index]->getScratchBytes());
  }
  return {Buffer(phase.arenaBytes), Buffer(scratchBytes),
          std::vector<void *>(operandCount)};
}

void Executable::prepare() {
  std::vector<size_t> remainingUses(weights.size());
  for (const Phase *phase : {&program.prepare, &program.run})
    for (const Step &step : phase->steps)
      for (const Address &address : step.operands)
        if (address.space == Space::Weight)
          ++remainingUses[address.index];

  Workspace workspace = createWorkspace(program.prepare);
  for (const Step &step : program.prepare.steps) {
    execute(step, {{}, {}, workspace});
    for (const Address &address : step.operands)
      if (address.space == Space::Weight &&
          --remainingUses[address.index] == 0 &&
          weights[address.index].isMapped)
        dropPages(weights[address.index].bytes);
  }
}

void Executable::run(std::span<std::byte *const> arguments,
                     std::span<std::byte *const> results,
                     Workspace &workspace) const {
  for (const Step &step : program.run.steps)
    execute(step, {arguments, results, workspace});
}

void *Executable::resolve(const Address &address, const Frame &frame) const {
  switch (address.space) {
  case Space::None:
    break;
  case Space::Argument:
    return frame.arguments[address.index] + address.offset;
  case Space::Result:
    return frame.results[address.index] + address.offset;
  case Space::Weight:
    return const_cast<char *>(weights[address.index].bytes.data()) +
           address.offset;
  case Space::Arena:
    return frame.workspace.arena.data() + address.offset;
  case Space::Constants:
    return constants.data() + address.offset;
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
    launch(kernels[step.index], operands.data(), step.count);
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
