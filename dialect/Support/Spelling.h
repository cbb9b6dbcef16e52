// Pieces of messages about names.

#ifndef MPS_DIALECT_SUPPORT_SPELLING_H
#define MPS_DIALECT_SUPPORT_SPELLING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace mps {

/// For example "'a', 'b'". A long list is cut short.
std::string quoteNames(llvm::ArrayRef<std::string> names);

/// "; did you mean 'x'?" for the known name nearest to `given`, if it is near.
std::string suggestName(llvm::StringRef given,
                        llvm::ArrayRef<std::string> known);

/// Ends a message about an unknown name with the known ones and a suggestion.
std::string offerNames(llvm::StringRef given,
                       llvm::ArrayRef<std::string> known);

/// A name from a file or the command line, made fit for JSON.
std::string toValidUTF8(llvm::StringRef text);

} // namespace mps

#endif // MPS_DIALECT_SUPPORT_SPELLING_H
