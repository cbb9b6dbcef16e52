#ifndef MPS_RUNTIME_CORE_BINDER_H
#define MPS_RUNTIME_CORE_BINDER_H

#include "runtime/Core/Executable.h"
#include "runtime/Core/SizeRules.h"

#include <list>

namespace mps {

/// The program that `pattern` stands for where its formulas have these values.
Program bindProgram(Program pattern, const SizeRules &rules,
                    const Sizes &sizes);

/// Makes executables of a program for any size, and keeps the latest. That
/// needs no compiler, and they share their packed weights. One thread at a time
/// may use the binders of a pool.
class Binder {
public:
  /// The kernels and weights must outlive all that it gives.
  Binder(Program pattern, SizeRules rules, std::vector<KernelFunction> kernels,
         std::vector<WeightData> weights, Sharing sharing);

  /// What an earlier call of `bind` gave for such arguments, or null.
  std::shared_ptr<const Executable> find(std::span<Tensor *const> arguments);

  /// Null if the program cannot take the arguments. `misfit` then says why,
  /// unless their types, ranks or fixed extents are the cause. Throws as
  /// Executable does.
  std::shared_ptr<const Executable> bind(std::span<Tensor *const> arguments,
                                         std::optional<Sizes::Misfit> &misfit);

private:
  Program pattern;
  SizeRules rules;
  std::vector<KernelFunction> kernels;
  std::vector<WeightData> weights;
  Sharing sharing;
  /// The one that ran last comes first.
  std::list<std::shared_ptr<const Executable>> recent;
};

/// Whether the arguments have the pattern's types, ranks and fixed extents.
bool fitsPattern(const Program &pattern, std::span<Tensor *const> arguments);

} // namespace mps

#endif // MPS_RUNTIME_CORE_BINDER_H
