// An executable's `prepare` phase, less what others have prepared already.

#include "runtime/Core/Executable.h"

#include "kernels/Base/Cancellation.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <sys/mman.h>
#include <unistd.h>

namespace mps {

static void dropPages(std::span<const char> bytes) {
  auto pageBytes = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  void *start = const_cast<char *>(bytes.data());
  size_t size = bytes.size();
  if (std::align(pageBytes, pageBytes, start, size))
    madvise(start, size - size % pageBytes, MADV_DONTNEED);
}

std::string Executable::getPackingKey(size_t primitive,
                                      const Sharing &sharing) const {
  const std::string &inputs = sharing.keys.packings[primitive];
  std::string form = primitives[primitive]->getPackedForm();
  return inputs.empty() || form.empty() ? "" : inputs + form;
}

bool Executable::adoptPackedInputs(size_t primitive, const Sharing &sharing) {
  auto known =
      sharing.pool.packedInputs.find(getPackingKey(primitive, sharing));
  if (known != sharing.pool.packedInputs.end())
    packedInputs[primitive] = known->second.lock();
  if (packedInputs[primitive])
    primitives[primitive]->adoptPackedInputs(*packedInputs[primitive]);
  return packedInputs[primitive] != nullptr;
}

void Executable::offerPackedInputs(size_t primitive, const Sharing &sharing) {
  if (std::string key = getPackingKey(primitive, sharing); !key.empty())
    sharing.pool.packedInputs[key] = packedInputs[primitive] =
        std::make_shared<PackedInputs>(
            primitives[primitive]->getPackedInputs());
}

/// Takes what the pool has, and gives the steps that the rest needs.
std::vector<const Step *> Executable::takeShared(const Sharing &sharing) {
  std::set<std::pair<Space, size_t>> wanted;
  for (size_t i = 0; i < constants.size(); ++i) {
    auto known = sharing.pool.constants.find(sharing.keys.constants[i]);
    if (known != sharing.pool.constants.end())
      constants[i] = known->second.lock();
    if (!constants[i])
      wanted.emplace(Space::Constant, i);
  }
  auto isWanted = [&](const Address &address) {
    return wanted.contains({address.space, address.index});
  };

  std::vector<const Step *> steps;
  for (size_t i = program.prepare.steps.size(); i-- > 0;) {
    const Step &step = program.prepare.steps[i];
    if (step.kind == Step::Kind::PackPrimitive
            ? adoptPackedInputs(step.index, sharing)
            : std::ranges::none_of(step.getOutputs(), isWanted))
      continue;
    steps.push_back(&step);
    for (const Address &address : step.getInputs())
      if (address.space == Space::Arena)
        wanted.emplace(address.space, address.index);
  }
  std::ranges::reverse(steps);
  return steps;
}

void Executable::prepare(const Sharing *sharing) {
  packedInputs.resize(primitives.size());
  constants.resize(program.constantBytes.size());
  std::vector<const Step *> steps;
  if (sharing)
    steps = takeShared(*sharing);
  else
    for (const Step &step : program.prepare.steps)
      steps.push_back(&step);
  for (size_t i = 0; i < constants.size(); ++i)
    if (!constants[i])
      constants[i] = std::make_shared<Buffer>(program.constantBytes[i]);

  std::vector<size_t> remainingUses(weights.size());
  auto countUses = [&](const Step &step) {
    for (const Address &address : step.operands)
      if (address.space == Space::Weight)
        ++remainingUses[address.index];
  };
  std::ranges::for_each(program.run.steps, countUses);
  for (const Step *step : steps)
    countUses(*step);

  Workspace workspace;
  if (!steps.empty())
    workspace.reserve(getNeeds(program.prepare));
  for (const Step *step : steps) {
    checkCancellation();
    // An earlier step may have packed the same inputs for other shapes.
    bool isShared = sharing && step->kind == Step::Kind::PackPrimitive;
    if (!isShared || !adoptPackedInputs(step->index, *sharing)) {
      execute(*step, {{}, {}, workspace});
      if (isShared)
        offerPackedInputs(step->index, *sharing);
    }
    for (const Address &address : step->operands)
      if (address.space == Space::Weight &&
          --remainingUses[address.index] == 0 &&
          weights[address.index].isMapped)
        dropPages(weights[address.index].bytes);
  }

  for (size_t i = 0; sharing && i < constants.size(); ++i)
    if (!sharing->keys.constants[i].empty())
      sharing->pool.constants[sharing->keys.constants[i]] = constants[i];
}

size_t Executable::getPrivateBytes() const {
  size_t bytes = 0;
  for (const std::shared_ptr<Buffer> &constant : constants)
    if (constant.use_count() == 1)
      bytes += constant->size();
  for (size_t i = 0; i < primitives.size(); ++i)
    if (packedInputs[i].use_count() <= 1)
      bytes += getPackedBytes(program.primitives[i]);
  return bytes;
}

} // namespace mps
