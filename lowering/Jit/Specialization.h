#ifndef MPS_LOWERING_JIT_SPECIALIZATION_H
#define MPS_LOWERING_JIT_SPECIALIZATION_H

#include "lowering/Driver/HeldWeights.h"
#include "lowering/Driver/Profile.h"
#include "lowering/Jit/KernelLoader.h"

namespace mps {

/// A function, ready to run on one set of argument shapes.
class Specialization {
public:
  llvm::Error load(CompiledForm form, KernelLoader &loader);

  /// Packs the weights. This and `run` throw as Executable does.
  void prepare(const HeldWeights &held, PreparedPool &pool);

  /// Has all later runs timed.
  void reportTo(Profile &profile, std::vector<StepLabel> labels);

  void run(std::span<Tensor *const> arguments, std::vector<Tensor> &results,
           Workspace &workspace) const;

  size_t getPrivateBytes() const { return executable->getPrivateBytes(); }

private:
  /// Until `prepare` takes it.
  Program program;
  std::vector<std::shared_ptr<const LoadedKernel>> kernels;
  std::vector<WeightSource> weights;
  std::optional<Executable> executable;
  Profile *profile = nullptr;
  size_t firstProfiledStep = 0;
};

} // namespace mps

#endif // MPS_LOWERING_JIT_SPECIALIZATION_H
