// The bounded pass that comes before libplist, which recurses without a limit
// and copies a shared part for each of its uses.

#ifndef MPS_DIALECT_FORMATS_PACKAGE_PLISTSCAN_H
#define MPS_DIALECT_FORMATS_PACKAGE_PLISTSCAN_H

#include "llvm/Support/Error.h"

namespace mps {

/// Fails if an XML or binary property list nests too deeply, or would take far
/// more memory than its size suggests.
llvm::Error scanPlist(llvm::StringRef content);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_PACKAGE_PLISTSCAN_H
