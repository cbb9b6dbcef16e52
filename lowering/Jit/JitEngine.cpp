#include "dialect/Support/Errors.h"
#include "lowering/Driver/Segments.h"
#include "lowering/Jit/DeferredRunner.h"
#include "lowering/Jit/StagedRunner.h"

using namespace mlir;

namespace mps {

namespace {

/// `Runner` is a JitFunction, a StagedRunner or a DeferredRunner.
template <typename Runner>
class JitEngine final : public Engine {
public:
  JitEngine(FunctionOpInterface function, Target target, EngineOptions options)
      : context(function.getContext(), std::move(target), std::move(options)),
        runner(function, context) {}

  llvm::Error run(MutableArrayRef<Tensor> arguments,
                  std::vector<Tensor> &results) override {
    try {
      return runner.run(
          llvm::to_vector<64>(llvm::make_pointer_range(arguments)), results);
    } catch (const std::exception &error) {
      return makeUnsupportedError(error.what());
    }
  }

  void resetVariables() override {
    if constexpr (std::is_same_v<Runner, StagedRunner>)
      runner.resetVariables();
  }

  SetupTimes getSetupTimes() const override {
    std::scoped_lock lock(context.mutex);
    return context.times;
  }

private:
  JitContext context;
  Runner runner;
};

/// Stands in where the options are wrong, and says so when it is run.
class RefusingEngine final : public Engine {
public:
  explicit RefusingEngine(std::string reason) : reason(std::move(reason)) {}

  llvm::Error run(MutableArrayRef<Tensor>, std::vector<Tensor> &) override {
    return makeInputError(reason);
  }
  SetupTimes getSetupTimes() const override { return {}; }

private:
  std::string reason;
};

} // namespace

llvm::Error checkRunnableCpu(StringRef cpu) {
  return Target::getRunnable(cpu).takeError();
}

std::unique_ptr<Engine> createJitEngine(FunctionOpInterface function,
                                        EngineOptions options) {
  llvm::Expected<Target> target = Target::getRunnable(options.cpu);
  if (!target)
    return std::make_unique<RefusingEngine>(llvm::toString(target.takeError()));
  if (isDeferred(function))
    return std::make_unique<JitEngine<DeferredRunner>>(
        function, std::move(*target), std::move(options));
  if (needsSegments(function))
    return std::make_unique<JitEngine<StagedRunner>>(
        function, std::move(*target), std::move(options));
  return std::make_unique<JitEngine<JitFunction>>(function, std::move(*target),
                                                  std::move(options));
}

} // namespace mps
