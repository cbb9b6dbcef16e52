#ifndef MPS_LOWERING_JIT_SPECIALIZATION_H
#define MPS_LOWERING_JIT_SPECIALIZATION_H

#include "lowering/Driver/HeldWeights.h"
#include "lowering/Driver/Profile.h"
#include "lowering/Jit/KernelLoader.h"
#include "runtime/Core/Binder.h"

namespace mps {

/// A compiled form whose kernels are in memory. What it gives must not outlive
/// it.
class LoadedForm {
public:
  /// Throws as a run does.
  LoadedForm(CompiledForm form, KernelLoader &loader, const HeldWeights &held,
             PreparedPool &pool);

  Binder &getBinder() { return *binder; }

private:
  std::vector<std::shared_ptr<const LoadedKernel>> kernels;
  std::vector<WeightSource> weights;
  std::optional<Binder> binder;
};

/// A function, ready to run on one set of argument shapes.
struct Specialization {
  /// Has all later runs timed.
  void reportTo(Profile &profile, std::vector<StepLabel> labels);

  void run(std::span<Tensor *const> arguments, std::vector<Tensor> &results,
           Workspace &workspace) const;

  std::shared_ptr<LoadedForm> form;
  std::shared_ptr<const Executable> executable;
  Profile *profile = nullptr;
  size_t firstProfiledStep = 0;
};

} // namespace mps

#endif // MPS_LOWERING_JIT_SPECIALIZATION_H
