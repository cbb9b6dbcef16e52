// The scan of bytecode, MLIR's reader behind it, and the verifiers.

#include "test/fuzz/Harness.h"

namespace mps::fuzz {

llvm::ArrayRef<File> getFiles() {
  static constexpr auto files =
      std::to_array<File>({{"model.mlirbc", mutateInPlace}});
  return files;
}

void fuzz(const std::string &folder) { loadGraph(folder + "/model.mlirbc"); }

} // namespace mps::fuzz
