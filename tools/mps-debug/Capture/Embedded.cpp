#include "tools/mps-debug/Capture/Embedded.h"

namespace mps::debug::capture {

const std::map<llvm::StringRef, llvm::StringRef> &getEmbeddedFiles() {
  static const std::map<llvm::StringRef, llvm::StringRef> files{
#include "tools/mps-debug/Capture/Embedded.inc"
  };
  return files;
}

} // namespace mps::debug::capture
