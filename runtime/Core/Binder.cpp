#include "runtime/Core/Binder.h"

#include "kernels/Primitive/Bands.h"

#include <algorithm>

namespace mps {

/// A shape that keeps changing must not take ever more memory.
static constexpr size_t maxBindings = 64, maxStaleBytes = size_t{128} << 20;

bool fitsPattern(const Program &pattern, std::span<Tensor *const> arguments) {
  return std::ranges::equal(
      pattern.arguments, arguments,
      [](const TensorSpec &spec, const Tensor *tensor) {
        return spec.type == tensor->getSpec().type &&
               std::ranges::equal(spec.shape, tensor->getSpec().shape,
                                  [](int64_t extent, int64_t given) {
                                    return extent == given ||
                                           SizeRules::isReference(extent);
                                  });
      });
}

static void placeSlots(Phase &phase, std::vector<ArenaSlot> slots,
                       const Sizes &sizes) {
  sizes.fill(slots);
  // Their sum must not wrap.
  double totalBytes = 0;
  for (const ArenaSlot &slot : slots)
    totalBytes += static_cast<double>(slot.bytes);
  if (totalBytes > 0x1p62)
    throw std::bad_alloc();

  phase.arenaBytes = layOutArena(slots);
  for (Step &step : phase.steps) {
    if (step.feedsNext)
      step.feedsNext =
          slots[step.operands.back().index].bytes >= BandChain::minTensorBytes;
    for (Address &address : step.operands)
      if (address.space == Space::Arena)
        address.offset += slots[address.index].offset;
  }
}

Program bindProgram(Program pattern, const SizeRules &rules,
                    const Sizes &sizes) {
  if (rules.symbols.empty())
    return pattern;
  sizes.fill(pattern);
  if (!rules.slots.empty())
    placeSlots(pattern.run, rules.slots, sizes);
  std::erase_if(pattern.run.steps, [](const Step &step) {
    return step.work == 0 || (step.kind == Step::Kind::Copy && step.count == 0);
  });
  return pattern;
}

Binder::Binder(Program pattern, SizeRules rules,
               std::vector<KernelFunction> kernels,
               std::vector<WeightData> weights, Sharing sharing)
    : pattern(std::move(pattern)), rules(std::move(rules)),
      kernels(std::move(kernels)), weights(std::move(weights)),
      sharing(std::move(sharing)) {}

std::shared_ptr<const Executable>
Binder::find(std::span<Tensor *const> arguments) {
  auto known = std::ranges::find_if(recent, [&](const auto &executable) {
    const Program &program = executable->getProgram();
    return std::ranges::equal(program.arguments, arguments, {}, {},
                              &Tensor::getSpec) &&
           std::ranges::equal(
               std::span(program.symbols).first(rules.symbols.size()),
               rules.symbols, {}, {}, [&](const SymbolSource &source) {
                 return source.read(arguments);
               });
  });
  if (known == recent.end())
    return nullptr;
  recent.splice(recent.begin(), recent, known);
  return *known;
}

std::shared_ptr<const Executable>
Binder::bind(std::span<Tensor *const> arguments,
             std::optional<Sizes::Misfit> &misfit) {
  misfit.reset();
  if (!fitsPattern(pattern, arguments))
    return nullptr;
  Sizes sizes(rules, arguments);
  misfit = sizes.findMisfit();
  if (misfit)
    return nullptr;
  recent.push_front(std::make_shared<Executable>(
      bindProgram(pattern, rules, sizes), kernels, weights, &sharing));

  // What one binding cannot share, the others mostly cannot either.
  size_t privateBytes =
      recent.size() > 1 ? recent.front()->getPrivateBytes() : 0;
  while (recent.size() > 2 && (recent.size() > maxBindings ||
                               recent.size() * privateBytes > maxStaleBytes))
    recent.pop_back();
  return recent.front();
}

} // namespace mps
