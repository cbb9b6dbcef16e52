// The work of mps-run.

#ifndef MPS_TOOLS_RUN_RUNCOMMAND_H
#define MPS_TOOLS_RUN_RUNCOMMAND_H

#include "tools/Run/Comparison.h"
#include "tools/Run/Execution.h"
#include "tools/Run/Inputs.h"
#include "tools/Run/JitOptions.h"
#include "tools/Support/Loading.h"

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
  llvm::Expected<Status> loadAndRun(llvm::StringRef path);
  llvm::Expected<Status> runFunction(mlir::FunctionOpInterface function);
  llvm::Error checkOutputPath(size_t outputCount) const;
  Status report(llvm::ArrayRef<NamedView> outputs,
                llvm::ArrayRef<NamedArray> expected);

  Tool &tool;
  Engines engines;
  Timing timing;
  /// The files that are read, and so must not be written.
  std::vector<std::string> sourcePaths;

  LoadOptions loading;
  InputOptions inputs;
  ExpectOptions expect;
  JitOptions jit;
  std::string outputPath;
  std::string functionName;
  Precision precision = Precision::Declared;
  std::optional<uint64_t> threadCount;
  std::optional<uint64_t> benchmarkRuns;
  double timeoutSeconds = 0;
  bool usesReference = false;
  bool inspects = false;
};

} // namespace mps

#endif // MPS_TOOLS_RUN_RUNCOMMAND_H
