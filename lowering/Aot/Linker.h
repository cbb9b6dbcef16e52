// Links a model's objects to the runtime, through the system's compiler.

#ifndef MPS_LOWERING_AOT_LINKER_H
#define MPS_LOWERING_AOT_LINKER_H

#include "llvm/Support/Error.h"
#include "llvm/TargetParser/Triple.h"

namespace mps {

enum class OutputKind : uint8_t { Object, Library, Executable };

class Linker {
public:
  /// Finds the runtime and the programs, before any time is spent compiling.
  static llvm::Expected<Linker> find(const llvm::Triple &triple,
                                     llvm::StringRef sysroot);

  /// Gives the bytes of the output. Of its symbols, only the C API, those of
  /// runtime/Api/Handles.h and `openSymbol` can be seen from outside. A
  /// library gets `soname`, unless that is empty.
  llvm::Expected<std::string> link(OutputKind kind,
                                   llvm::ArrayRef<std::string> objects,
                                   llvm::StringRef openSymbol,
                                   llvm::StringRef soname) const;

  /// The text of mps_cpu.h.
  llvm::Expected<std::string> readApiHeader() const;

private:
  llvm::Error findDriver(llvm::StringRef architecture);
  llvm::Error addSharedLibraries(std::vector<std::string> &arguments) const;
  llvm::Error runDriver(llvm::ArrayRef<std::string> arguments,
                        const std::string &logPath) const;

  /// The program, and the arguments that every call starts with.
  std::vector<std::string> driver;
  std::string sysroot;
  std::string runtimeFolder;
};

} // namespace mps

#endif // MPS_LOWERING_AOT_LINKER_H
