// Guards for parsers that recurse, such as those of MLIR text and JSON.

#ifndef MPS_DIALECT_SUPPORT_NESTING_H
#define MPS_DIALECT_SUPPORT_NESTING_H

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace mps {

/// Far deeper than any real file, yet shallow enough for the stack.
inline constexpr unsigned maxNesting = 512;

/// Of regions, in a graph of any format.
inline constexpr unsigned maxRegionDepth = 64;

/// The first position from `start` on that is in no string or `//` comment.
size_t skipStringsAndComments(llvm::StringRef text, size_t start);

/// Splits the next word, string or mark off MLIR text. Empty at the end.
llvm::StringRef takeToken(llvm::StringRef &text);

/// Fails if, with MLIR's aliases written out, brackets of any kind nest deeper
/// than maxNesting or the text grows out of all proportion.
llvm::Error checkNesting(llvm::StringRef text);

llvm::Expected<llvm::json::Value> parseJSON(llvm::StringRef text);

} // namespace mps

#endif // MPS_DIALECT_SUPPORT_NESTING_H
