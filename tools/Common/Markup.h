// Text inside XML and HTML.

#ifndef MPS_TOOLS_COMMON_MARKUP_H
#define MPS_TOOLS_COMMON_MARKUP_H

#include "llvm/ADT/StringRef.h"

namespace mps {

/// Fit for an element's content and for a quoted attribute. What XML cannot
/// hold at all becomes U+FFFD.
std::string escapeMarkup(llvm::StringRef text);

} // namespace mps

#endif // MPS_TOOLS_COMMON_MARKUP_H
