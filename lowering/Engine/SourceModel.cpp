// libmps_compiler, which mps_model_load opens for a model that is not compiled.

#include "dialect/IR/Signature.h"
#include "dialect/Model/Guesses.h"
#include "dialect/Model/Model.h"
#include "dialect/Support/Errors.h"
#include "lowering/Driver/Arguments.h"
#include "llvm/Support/FormatVariadic.h"

namespace mps {

namespace {

class SourceModel final : public ApiModel {
public:
  SourceModel(Model model, mlir::FunctionOpInterface function,
              const EngineOptions &engineOptions, const mps_options &options,
              std::string warnings)
      : ApiModel(getModelSignature(function, engineOptions.precision),
                 options.threads, std::move(warnings)),
        model(std::move(model)),
        engine(options.flags & MPS_REFERENCE_ENGINE
                   ? createReferenceEngine(function, engineOptions)
                   : createJitEngine(function, engineOptions)) {
    Signature signature = mps::getSignature(function);
    auto describe = [](llvm::ArrayRef<Port> ports) {
      llvm::json::Array list;
      for (const Port &port : ports)
        list.push_back(port.feature.toJSON());
      return list;
    };
    featureText =
        llvm::formatv("{0}", llvm::json::Value(llvm::json::Object{
                                 {"inputs", describe(signature.arguments)},
                                 {"outputs", describe(signature.results)}}));
    features = featureText.c_str();
    if (options.flags & MPS_STRICT)
      strictInputs = signature.arguments;
  }

private:
  void compute(std::span<Tensor> arguments,
               std::vector<Tensor> &results) override {
    for (auto [port, tensor] : llvm::zip(strictInputs, arguments))
      if (auto fault =
              port.feature.checkShape(port.name, tensor.getSpec().shape))
        throw InvalidUse(*fault);
    throwIfFailed(engine->run({arguments.data(), arguments.size()}, results));
  }

  void resetVariables() override { engine->resetVariables(); }

  Model model;
  std::unique_ptr<Engine> engine;
  std::string featureText;
  /// Empty unless their declared shapes are enforced.
  llvm::SmallVector<Port, 0> strictInputs;
};

} // namespace

/// LLVM would end the process. Unwinding through it leaks, which is the lesser
/// harm to a caller.
static void throwOnFatalErrors() {
  static std::once_flag installed;
  std::call_once(installed, [] {
    llvm::install_fatal_error_handler([](void *, const char *reason, bool) {
      throw std::runtime_error(std::string("internal error in LLVM: ") +
                               reason);
    });
    llvm::install_bad_alloc_error_handler(
        [](void *, const char *, bool) { throw std::bad_alloc(); });
  });
}

static EngineOptions getEngineOptions(const mps_options &options) {
  if (options.weights_path)
    throw InvalidUse("only a compiled model takes a path for its weights");
  if (options.flags & MPS_REFERENCE_ENGINE &&
      (options.cpu || options.flags & MPS_DETERMINISTIC))
    throw InvalidUse(
        "the reference engine takes no CPU, and is not deterministic");
  std::string cpu = options.cpu ? options.cpu : "";
  throwIfFailed(checkRunnableCpu(cpu));
  return {.precision = options.flags & MPS_WIDE_PRECISION ? Precision::Wide
                                                          : Precision::Declared,
          .cpu = cpu,
          .isDeterministic = (options.flags & MPS_DETERMINISTIC) != 0,
          .compilesForAnySize = (options.flags & MPS_ANY_SIZE) != 0,
          .usesDiskCache = !(options.flags & MPS_NO_CACHE)};
}

static std::unique_ptr<ApiModel> load(const char *path,
                                      const mps_options &options) {
  throwOnFatalErrors();
  EngineOptions engineOptions = getEngineOptions(options);
  ModelSummary summary;
  Model model = takeOrThrow(Model::load(path, summary));
  if (!summary.guessedOps.empty()) {
    if (options.flags & MPS_STRICT)
      throw std::runtime_error("refused as strict: " +
                               describeGuesses(summary));
    summary.warnings.push_back(describeGuesses(summary));
  }
  std::string warnings;
  for (const std::string &warning : summary.warnings)
    warnings += warning + "\n";
  mlir::FunctionOpInterface function =
      takeOrThrow(model.getFunction(options.function ? options.function : ""));
  return std::make_unique<SourceModel>(
      std::move(model), function, engineOptions, options, std::move(warnings));
}

} // namespace mps

// NOLINTNEXTLINE(readability-identifier-naming): as the C API's names.
extern "C" mps_status *mps_compiler_load(const char *path,
                                         const mps_options *options,
                                         mps_model **model) {
  return mps::catchIntoStatus([&] {
    *model = mps::ApiModel::load(
        [&] { return mps::load(path, mps::readOptions(options)); });
  });
}
