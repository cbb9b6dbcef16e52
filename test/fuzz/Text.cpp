// MLIR text and the verifiers, and packages: manifests, weights and zips.

#include "test/fuzz/Harness.h"

namespace mps::fuzz {

llvm::ArrayRef<File> getFiles() {
  static constexpr auto files =
      std::to_array<File>({{"model.mlir", mutateTokens},
                           {"model.zip", mutateInPlace},
                           {"manifest.json", mutateBytes},
                           {"inner/manifest.plist", mutateBytes},
                           {"inner/resources.bin", mutateBytes},
                           {"inner/model_0.mpsgraph", mutateInPlace}});
  return files;
}

void fuzz(const std::string &folder) {
  if (llvm::sys::fs::exists(folder + "/model.mlir"))
    loadGraph(folder + "/model.mlir");
  else if (llvm::sys::fs::exists(folder + "/model.zip"))
    load(folder + "/model.zip");
  else
    load(folder);
}

} // namespace mps::fuzz
