// StableHLO programs in MLIR's generic form.

#include "test/fuzz/Harness.h"

namespace mps::fuzz {

llvm::ArrayRef<File> getFiles() {
  static constexpr auto files =
      std::to_array<File>({{"program.mlir", mutateTokens}});
  return files;
}

void fuzz(const std::string &folder) { load(folder + "/program.mlir"); }

} // namespace mps::fuzz
