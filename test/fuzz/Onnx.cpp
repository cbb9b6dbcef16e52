// The ONNX importer, with external data.

#include "test/fuzz/Harness.h"

namespace mps::fuzz {

llvm::ArrayRef<File> getFiles() {
  static constexpr auto files = std::to_array<File>(
      {{"model.onnx", mutateMessage}, {"data", mutateBytes}});
  return files;
}

void fuzz(const std::string &folder) { loadOnnx(folder + "/model.onnx"); }

} // namespace mps::fuzz
