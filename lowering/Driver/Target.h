#ifndef MPS_LOWERING_DRIVER_TARGET_H
#define MPS_LOWERING_DRIVER_TARGET_H

#include "kernels/Base/InstructionSet.h"
#include "llvm/Support/Error.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace mps {

/// The machine that code is generated for.
struct Target {
  /// An empty `triple` is this host's. An empty `cpu` is this host's too, or
  /// the baseline where a triple is given.
  static llvm::Expected<Target> get(llvm::StringRef triple,
                                    llvm::StringRef cpu);
  /// Also refuses a CPU whose code this host cannot execute.
  static llvm::Expected<Target> getRunnable(llvm::StringRef cpu);

  std::unique_ptr<llvm::TargetMachine> createMachine() const;

  llvm::Triple triple;
  std::string cpu;
  /// In LLVM's syntax: where the host differs from the model named `cpu`.
  std::string featureChanges;
  /// As runtime/Core/CpuFeatures.h names them.
  std::vector<std::string> requiredFeatures;
  InstructionSet maxInstructionSet = InstructionSet::Any;
};

/// Gives the bytes of an ELF object.
std::string emitObject(llvm::Module &module, llvm::TargetMachine &machine);

} // namespace mps

#endif // MPS_LOWERING_DRIVER_TARGET_H
