#include "dialect/Support/Errors.h"
#include "lowering/Driver/Arguments.h"
#include "lowering/Jit/Runners.h"

using namespace mlir;

namespace mps {

namespace {

class JitEngine final : public Engine {
public:
  JitEngine(FunctionOpInterface function, Target target, EngineOptions options)
      : function(function),
        context(function.getContext(), std::move(target), std::move(options)),
        runner(createRunner(function, context)) {}

  llvm::Error run(MutableArrayRef<Tensor> arguments,
                  std::vector<Tensor> &results) override {
    auto pointers = llvm::to_vector<64>(llvm::make_pointer_range(arguments));
    llvm::Error error = catchIntoError([&] { runner->run(pointers, results); });
    if (!error)
      return error;
    std::scoped_lock lock(context.store->mutex);
    return nameInputs(std::move(error), function, arguments);
  }

  void resetVariables() override { runner->resetVariables(); }

  SetupTimes getSetupTimes() const override {
    std::scoped_lock lock(context.store->mutex);
    return context.store->times;
  }

private:
  FunctionOpInterface function;
  JitContext context;
  std::unique_ptr<Runnable> runner;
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
  std::unique_ptr<Engine> engine;
  if (llvm::Error error = catchIntoError([&] {
        engine = std::make_unique<JitEngine>(
            function, takeOrThrow(Target::getRunnable(options.cpu)), options);
      }))
    return std::make_unique<RefusingEngine>(llvm::toString(std::move(error)));
  return engine;
}

} // namespace mps
