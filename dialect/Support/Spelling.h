// Pieces of messages about names.

#ifndef MPS_DIALECT_SUPPORT_SPELLING_H
#define MPS_DIALECT_SUPPORT_SPELLING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace mps {

/// For example "'a', 'b'". A long list is cut short.
std::string quoteNames(llvm::ArrayRef<std::string> names);

/// Ends a message about the unknown name `given`: lists the `known` ones, and
/// suggests the nearest if it is near.
std::string offerNames(llvm::StringRef given,
                       llvm::ArrayRef<std::string> known);

} // namespace mps

#endif // MPS_DIALECT_SUPPORT_SPELLING_H
