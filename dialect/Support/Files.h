// Reading whole files, with errors that name the file.

#ifndef MPS_DIALECT_SUPPORT_FILES_H
#define MPS_DIALECT_SUPPORT_FILES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mps {

/// The buffers of readFile start on a multiple of this.
inline constexpr uint64_t fileAlignment = 4096;

/// Reads a regular file, or maps it, as FileContent does. The buffer has no
/// terminating null. A Git LFS pointer is refused as such.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(const llvm::Twine &path);

/// `folder/name`, where `name` comes from a file and so must not be absolute or
/// climb out with "..". Symbolic links are followed, as model caches use them.
llvm::Expected<std::string> resolveInside(llvm::StringRef folder,
                                          llvm::StringRef name);

/// UTF-8 without a byte-order mark, from that or from UTF-16 with one.
std::string decodeText(llvm::StringRef content);

/// Starts the message of `error` with `subject`, unless it does already, and
/// keeps its kind.
llvm::Error prefixError(const llvm::Twine &subject, llvm::Error error);

} // namespace mps

#endif // MPS_DIALECT_SUPPORT_FILES_H
