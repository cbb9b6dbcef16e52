// The work of mps-run.

#ifndef MPS_TOOLS_MPS_RUN_RUNCOMMAND_H
#define MPS_TOOLS_MPS_RUN_RUNCOMMAND_H

#include "tools/Common/Loading.h"
#include "tools/Common/Running/Cases.h"
#include "tools/Common/Running/Comparison.h"
#include "tools/Common/Running/Execution.h"
#include "tools/Common/Running/Inputs.h"
#include "tools/Common/Running/JUnit.h"
#include "tools/Common/Running/JitOptions.h"
#include "tools/Common/Timeout.h"
#include "tools/mps-run/CompiledEngine.h"

namespace mps {

class RunCommand {
public:
  using EngineFactory = std::function<std::unique_ptr<Engine>(
      mlir::FunctionOpInterface, EngineOptions)>;

  struct Engines {
    EngineFactory jit;
    EngineFactory reference;
  };

  /// Adds its options to `tool`.
  RunCommand(Tool &tool, Engines engines);

  llvm::Expected<Status> run(llvm::ArrayRef<std::string> positional);

private:
  llvm::Expected<std::unique_ptr<CompiledEngine>>
  loadCompiled(llvm::StringRef path);
  llvm::Expected<Status> loadAndRun(llvm::StringRef path);
  llvm::Expected<Status> runCases(const Signature &signature, Engine &engine);
  llvm::Expected<Status> runCase(const Case &given, const Signature &signature,
                                 Engine &engine);
  llvm::Error checkOptions() const;
  llvm::Error checkShapes(const Signature &signature,
                          llvm::ArrayRef<Tensor> arguments);
  llvm::Error writeOutputs(llvm::ArrayRef<Port> ports,
                           llvm::ArrayRef<NamedView> outputs) const;
  Status report(const Case &given, llvm::ArrayRef<Port> ports,
                llvm::ArrayRef<NamedView> outputs,
                llvm::ArrayRef<NamedTensor> expected);

  Tool &tool;
  Engines engines;
  Timing timing;
  std::vector<Case> cases;
  JUnitReport junit;

  LoadOptions loading;
  InputOptions inputs;
  CaseOptions expect;
  ToleranceOptions tolerances;
  JitOptions jit;
  std::string outputPath;
  std::string junitPath;
  std::string loadedPath;
  std::string functionName;
  Precision precision = Precision::Declared;
  std::optional<uint64_t> benchmarkRuns;
  Timeout timeout;
  bool usesReference = false;
  bool inspects = false;
};

} // namespace mps

#endif // MPS_TOOLS_MPS_RUN_RUNCOMMAND_H
