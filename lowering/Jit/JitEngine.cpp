#include "dialect/Support/Errors.h"
#include "lowering/Jit/Segments.h"
#include "lowering/Jit/StagedRunner.h"
#include "lowering/Pipelines.h"

using namespace mlir;

namespace mps {

namespace {

/// `Runner` is a JitFunction or a StagedRunner.
template <typename Runner>
class JitEngine final : public Engine {
public:
  JitEngine(FunctionOpInterface function, EngineOptions options)
      : context{std::move(options)}, runner(function, context) {}

  llvm::Error run(MutableArrayRef<Tensor> arguments,
                  std::vector<Tensor> &results) override {
    try {
      return runner.run(
          llvm::to_vector<16>(llvm::make_pointer_range(arguments)), results);
    } catch (const std::exception &error) {
      return makeUnsupportedError(error.what());
    }
  }

  SetupTimes getSetupTimes() const override { return context.times; }

private:
  JitContext context;
  Runner runner;
};

} // namespace

std::unique_ptr<Engine> createJitEngine(FunctionOpInterface function,
                                        EngineOptions options) {
  DialectRegistry registry;
  registerLoweringDialects(registry);
  function.getContext()->appendDialectRegistry(registry);
  function.getContext()->loadDialect<func::FuncDialect>();
  if (needsSegments(function))
    return std::make_unique<JitEngine<StagedRunner>>(function,
                                                     std::move(options));
  return std::make_unique<JitEngine<JitFunction>>(function, std::move(options));
}

} // namespace mps
