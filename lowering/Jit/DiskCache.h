#ifndef MPS_LOWERING_JIT_DISKCACHE_H
#define MPS_LOWERING_JIT_DISKCACHE_H

#include "lowering/Driver/CompiledForm.h"
#include "llvm/ADT/StringRef.h"

namespace mps {

/// Compiled forms in files, which any number of processes may share. Nothing
/// here fails: what cannot be read or written is compiled again.
class DiskCache {
public:
  /// The cache that the environment names, unless it is switched off.
  static std::optional<DiskCache> open();

  /// `key` must tell apart all that the compiler is given. The build of the
  /// compiler is added here.
  std::optional<CompiledForm> load(llvm::StringRef key) const;
  void store(llvm::StringRef key, const CompiledForm &form);

private:
  std::string getEntryName(llvm::StringRef key) const;
  void trim();

  std::string folder;
  std::string buildIdentity;
  uint64_t maxBytes = 0;
  /// What may be written before the folder is measured again.
  uint64_t roomBytes = 0;
};

} // namespace mps

#endif // MPS_LOWERING_JIT_DISKCACHE_H
