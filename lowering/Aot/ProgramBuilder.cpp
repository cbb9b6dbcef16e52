#include "lowering/Aot/ProgramBuilder.h"

using namespace llvm;

namespace mps {

/// The index of an arena address that is a slot. Slots come after the part
/// that the segments take turns in, whose size is known only at the end.
static constexpr size_t slotIndex = -1;

std::optional<KernelCode> ProgramBuilder::findKernel(StringRef name) const {
  auto known = kernelIndices.find(name);
  if (known == kernelIndices.end())
    return std::nullopt;
  return result.kernels[known->second];
}

size_t ProgramBuilder::addWeight(WeightSource source, const HeldWeights &held) {
  std::span<const char> bytes =
      source.held == WeightSource::none
          ? result.madeWeights.emplace_back(std::move(source.bytes))
          : held.getData(source).bytes;
  auto [entry, isNew] = weightIndices.try_emplace({bytes.data(), bytes.size()},
                                                  result.weights.size());
  if (isNew)
    result.weights.push_back(bytes);
  return entry->second;
}

ProgramBuilder::Segment ProgramBuilder::addSegment(CompiledForm form,
                                                   const HeldWeights &held) {
  Program &whole = result.program, &part = form.program;
  std::vector<size_t> kernels, weights;
  for (KernelCode &code : form.kernels) {
    auto [entry, isNew] =
        kernelIndices.try_emplace(code.name, whole.kernels.size());
    kernels.push_back(entry->second);
    if (isNew) {
      whole.kernels.push_back(code.name);
      result.kernels.push_back(std::move(code));
    }
  }
  for (WeightSource &source : form.weights)
    weights.push_back(addWeight(std::move(source), held));

  for (Step &step : concat<Step>(part.prepare.steps, part.run.steps)) {
    if (step.kind == Step::Kind::Kernel)
      step.index = kernels[step.index];
    else if (step.kind != Step::Kind::Copy)
      step.index += whole.primitives.size();
    for (Address &address : step.operands) {
      if (address.space == Space::Weight)
        address.index = weights[address.index];
      else if (address.space == Space::Kernel)
        address.index = kernels[address.index];
      else if (address.space == Space::Constant)
        address.index += whole.constantBytes.size();
    }
  }
  whole.limits = part.limits;
  append_range(whole.primitives, part.primitives);
  append_range(whole.constantBytes, part.constantBytes);
  append_range(whole.prepare.steps, part.prepare.steps);
  whole.prepare.arenaBytes =
      std::max(whole.prepare.arenaBytes, part.prepare.arenaBytes);
  whole.run.arenaBytes = std::max(whole.run.arenaBytes, part.run.arenaBytes);
  return {std::move(part.run.steps), std::move(part.results)};
}

Slot ProgramBuilder::allocate(TensorSpec spec, Space space) {
  size_t &used =
      space == Space::Arena ? slotBytes : result.program.variablesBytes;
  Slot slot{{space, slotIndex, used}, std::move(spec)};
  used +=
      alignTo(std::max<size_t>(slot.spec.getByteCount(), 1), Buffer::alignment);
  return slot;
}

void ProgramBuilder::call(const Segment &segment, ArrayRef<Slot> arguments,
                          ArrayRef<Slot> results) {
  for (const Step &step : segment.steps) {
    for (Address &address :
         result.program.run.steps.emplace_back(step).operands) {
      if (address.space != Space::Argument && address.space != Space::Result)
        continue;
      const Address &slot =
          (address.space == Space::Argument ? arguments
                                            : results)[address.index]
              .address;
      address = {slot.space, slot.index, slot.offset + address.offset};
    }
  }
}

void ProgramBuilder::copy(ArrayRef<Slot> sources, ArrayRef<Slot> targets) {
  auto copyOne = [&](const Slot &source, const Slot &target) {
    auto byteCount = static_cast<int64_t>(source.spec.getByteCount());
    if (byteCount > 0 && source.address != target.address)
      result.program.run.steps.push_back({Step::Kind::Copy,
                                          0,
                                          byteCount,
                                          {source.address, target.address},
                                          1});
  };
  SmallVector<Slot> safeSources(sources);
  for (size_t i = 0; i < sources.size(); ++i)
    if (any_of(targets.take_front(i), [&](const Slot &earlier) {
          return earlier.address == sources[i].address;
        })) {
      safeSources[i] = allocate(sources[i].spec);
      copyOne(sources[i], safeSources[i]);
    }
  for (auto [source, target] : zip_equal(safeSources, targets))
    copyOne(source, target);
}

size_t ProgramBuilder::steer(Step::Kind kind, ArrayRef<Slot> operands,
                             ElementType scalarType) {
  Step step{.kind = kind, .scalarType = scalarType};
  for (const Slot &operand : operands)
    step.operands.push_back(operand.address);
  result.program.run.steps.push_back(std::move(step));
  return here() - 1;
}

void ProgramBuilder::setDestination(size_t jump, size_t destination) {
  result.program.run.steps[jump].index = destination;
}

StaticProgram ProgramBuilder::finish(std::vector<TensorSpec> arguments,
                                     std::vector<TensorSpec> results) {
  Program &program = result.program;
  size_t firstSlot = alignTo(program.run.arenaBytes, Buffer::alignment);
  for (Step &step : program.run.steps)
    for (Address &address : step.operands)
      if (address.space == Space::Arena && address.index == slotIndex)
        address = {Space::Arena, 0, firstSlot + address.offset};
  program.run.arenaBytes = firstSlot + slotBytes;
  program.arguments = std::move(arguments);
  program.results = std::move(results);
  return std::move(result);
}

} // namespace mps
