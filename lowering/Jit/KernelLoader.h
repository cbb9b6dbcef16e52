#ifndef MPS_LOWERING_JIT_KERNELLOADER_H
#define MPS_LOWERING_JIT_KERNELLOADER_H

#include "lowering/Driver/CompiledForm.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace mps {

struct LoadedKernel {
  KernelCode code;
  KernelFunction function = nullptr;
};

/// The kernels that an engine has in memory. Each is there once, for as long as
/// something holds it, and must be let go before this is.
class KernelLoader {
public:
  KernelLoader();
  ~KernelLoader();

  /// Null if no kernel of this name is loaded.
  std::shared_ptr<const LoadedKernel> find(llvm::StringRef name) const;
  llvm::Expected<std::shared_ptr<const LoadedKernel>> load(KernelCode code);

  /// Forgets the kernels that have been let go.
  void prune();

private:
  llvm::Error createLinker();

  std::unique_ptr<llvm::orc::LLJIT> linker;
  llvm::StringMap<std::weak_ptr<const LoadedKernel>> kernels;
  uint64_t loadCount = 0;
};

} // namespace mps

#endif // MPS_LOWERING_JIT_KERNELLOADER_H
