// The work of mps-compile.

#ifndef MPS_TOOLS_MPS_COMPILE_COMPILECOMMAND_H
#define MPS_TOOLS_MPS_COMPILE_COMPILECOMMAND_H

#include "lowering/Aot/Linker.h"
#include "lowering/Aot/StaticProgram.h"
#include "runtime/Aot/Artifact.h"
#include "tools/Common/InputShapes.h"
#include "tools/Common/Loading.h"

namespace mps {

class CompileCommand {
public:
  /// Adds its options to `tool`.
  explicit CompileCommand(Tool &tool);

  llvm::Expected<Status> run(llvm::ArrayRef<std::string> positional);

private:
  llvm::Error chooseOutputs();
  llvm::Error checkOutputs() const;
  llvm::Error compile(llvm::StringRef path, const Target &target,
                      const Linker &linker);
  llvm::Error write(const Artifact &artifact, const StaticProgram &compiled,
                    const Target &target, const Linker &linker);

  Tool &tool;
  LoadOptions loading;
  std::string outputPath;
  std::string name;
  std::optional<std::string> soname;
  std::string functionName;
  std::string triple;
  std::string cpu;
  std::string sysroot;
  InputShapes shapes;
  bool isExecutable = false;
  bool isDeterministic = false;

  OutputKind kind = OutputKind::Object;
  std::string weightsPath;
  /// These two are empty for a program.
  std::string headerPath;
  std::string openSymbol;
};

} // namespace mps

#endif // MPS_TOOLS_MPS_COMPILE_COMPILECOMMAND_H
