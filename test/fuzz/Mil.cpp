// Compiled Core ML models: the text of a program, and its description.

#include "test/fuzz/Harness.h"

namespace mps::fuzz {

llvm::ArrayRef<File> getFiles() {
  static constexpr auto files =
      std::to_array<File>({{"model.mil", mutateTokens},
                           {"coremldata.bin", mutateBytes},
                           {"weights/weight.bin", mutateInPlace}});
  return files;
}

void fuzz(const std::string &folder) { loadCoreML(folder); }

} // namespace mps::fuzz
