#ifndef MPS_TOOLS_MPS_RUN_COMPILEDENGINE_H
#define MPS_TOOLS_MPS_RUN_COMPILEDENGINE_H

#include "dialect/IR/Signature.h"
#include "lowering/Driver/Engine.h"
#include "runtime/Api/mps_cpu.h"

namespace mps {

/// A library that mps-compile wrote, behind the interface of an engine.
class CompiledEngine final : public Engine {
public:
  static llvm::Expected<std::unique_ptr<CompiledEngine>>
  load(const std::string &path, const mps_options &options);
  ~CompiledEngine() override { mps_model_free(model); }

  /// Its types live as long as this does.
  const Signature &getSignature() const { return signature; }
  llvm::StringRef getWarnings() const { return mps_model_warnings(model); }

  llvm::Error run(llvm::MutableArrayRef<Tensor> arguments,
                  std::vector<Tensor> &results) override;
  void resetVariables() override { mps_status_free(mps_model_reset(model)); }
  SetupTimes getSetupTimes() const override { return times; }

private:
  CompiledEngine() = default;

  mps_model *model = nullptr;
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  Signature signature;

  SetupTimes times;
};

} // namespace mps

#endif // MPS_TOOLS_MPS_RUN_COMPILEDENGINE_H
