#include "lowering/Jit/JitContext.h"

namespace mps {

JitContext::JitContext(mlir::MLIRContext *context, Target target,
                       EngineOptions options)
    : options(std::move(options)),
      store(this->options.store ? this->options.store : createJitStore()),
      compiler(context, std::move(target), this->options,
               [this](llvm::StringRef name) {
                 std::shared_ptr<const LoadedKernel> kernel =
                     store->kernels.find(name);
                 return kernel ? std::optional(kernel->code) : std::nullopt;
               }) {
  // A profile needs the locations, which are not stored.
  if (this->options.usesDiskCache && !this->options.profile)
    diskCache = DiskCache::open();
}

std::shared_ptr<JitStore> createJitStore() {
  return std::make_shared<JitStore>();
}

void JitStore::prune() {
  auto hasExpired = [](const auto &entry) { return entry.second.expired(); };
  std::erase_if(prepared.constants, hasExpired);
  std::erase_if(prepared.packedInputs, hasExpired);
  kernels.prune();
}

} // namespace mps
