// The files that Capture.cmake builds into the tool.

#ifndef MPS_TOOLS_MPS_DEBUG_CAPTURE_EMBEDDED_H
#define MPS_TOOLS_MPS_DEBUG_CAPTURE_EMBEDDED_H

#include "llvm/ADT/StringRef.h"

#include <map>

namespace mps::debug::capture {

/// Their contents, by file name.
const std::map<llvm::StringRef, llvm::StringRef> &getEmbeddedFiles();

} // namespace mps::debug::capture

#endif // MPS_TOOLS_MPS_DEBUG_CAPTURE_EMBEDDED_H
