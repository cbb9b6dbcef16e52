// Guards for parsers that recurse, such as those of MLIR text and JSON.

#ifndef MPS_DIALECT_SUPPORT_NESTING_H
#define MPS_DIALECT_SUPPORT_NESTING_H

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace mps {

/// Far deeper than any real file, yet shallow enough for the stack.
inline constexpr unsigned maxNesting = 512;

/// The first position from `start` on that is in no string or `//` comment.
size_t skipStringsAndComments(llvm::StringRef text, size_t start);

/// Fails if brackets of any kind nest deeper than maxNesting.
llvm::Error checkNesting(llvm::StringRef text);

llvm::Expected<llvm::json::Value> parseJSON(llvm::StringRef text);

} // namespace mps

#endif // MPS_DIALECT_SUPPORT_NESTING_H
