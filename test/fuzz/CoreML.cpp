// The Core ML importer, with its manifest and weight file.

#include "test/fuzz/Harness.h"

namespace mps::fuzz {

llvm::ArrayRef<File> getFiles() {
  static constexpr auto files = std::to_array<File>(
      {{"Data/com.apple.CoreML/model.mlmodel", mutateMessage},
       {"Data/com.apple.CoreML/weights/weight.bin", mutateInPlace},
       {"Manifest.json", mutateBytes}});
  return files;
}

void fuzz(const std::string &folder) { loadCoreML(folder); }

} // namespace mps::fuzz
