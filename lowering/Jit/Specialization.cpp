#include "lowering/Jit/Specialization.h"

#include "dialect/Support/Errors.h"
#include "lowering/Driver/Fingerprint.h"
#include "lowering/Driver/SharingKeys.h"
#include "runtime/Core/Archive.h"

using namespace llvm;

namespace mps {

LoadedForm::LoadedForm(CompiledForm form, KernelLoader &loader,
                       const HeldWeights &held, PreparedPool &pool)
    : weights(std::move(form.weights)) {
  std::vector<KernelFunction> functions;
  for (KernelCode &code : form.kernels)
    functions.push_back(
        kernels.emplace_back(takeOrThrow(loader.load(std::move(code))))
            ->function);

  std::vector<WeightData> data;
  std::vector<std::string> keys;
  for (const WeightSource &source : weights) {
    std::span<const char> bytes = data.emplace_back(held.getData(source)).bytes;
    // The model's own weights stay where they are for as long as the engine.
    keys.push_back(source.held == WeightSource::none
                       ? getFingerprint(source.bytes)
                       : serialize(reinterpret_cast<uintptr_t>(bytes.data()),
                                   bytes.size()));
  }
  Sharing sharing{pool, getSharingKeys(form.program, keys)};
  binder.emplace(std::move(form.program), std::move(form.sizes),
                 std::move(functions), std::move(data), std::move(sharing));
}

void Specialization::reportTo(Profile &profile, std::vector<StepLabel> labels) {
  const Program &running = executable->getProgram();
  for (auto [step, label] : zip_equal(running.run.steps, labels)) {
    if (step.kind == Step::Kind::Kernel) {
      label.code = StringRef(running.kernels[step.index]).take_back(8);
    } else if (step.kind == Step::Kind::RunPrimitive) {
      label.code = executable->getPrimitive(step.index).describe();
      label.flopCount = executable->getPrimitive(step.index).getFlopCount();
    }
  }
  for (size_t i = 0; i < labels.size(); ++i)
    for (StepLabel &label :
         std::span(labels).subspan(i, executable->getChainLength(i)))
      label.code += ", chained";
  this->profile = &profile;
  firstProfiledStep = profile.addSteps(std::move(labels));
}

void Specialization::run(std::span<Tensor *const> arguments,
                         std::vector<Tensor> &results,
                         Workspace &workspace) const {
  std::vector<Executable::Clock::time_point> times;
  if (profile)
    times.reserve(executable->getProgram().run.steps.size() + 1);
  executable->run(arguments, results, workspace, profile ? &times : nullptr);
  if (profile)
    profile->addRun(firstProfiledStep, times);
}

} // namespace mps
