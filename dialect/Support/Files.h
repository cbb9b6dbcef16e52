// Reading and writing whole files, with errors that name the file.

#ifndef MPS_DIALECT_SUPPORT_FILES_H
#define MPS_DIALECT_SUPPORT_FILES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mps {

/// The buffers of readFile start on a multiple of this.
inline constexpr uint64_t fileAlignment = 4096;

/// Reads a regular file, or maps it if it is large. The buffer has no
/// terminating null. A Git LFS pointer is refused as such.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(const llvm::Twine &path);

/// `folder/name`, where `name` comes from a file and so must not be absolute or
/// climb out with "..". Symbolic links are followed, as model caches use them.
llvm::Expected<std::string> resolveInside(llvm::StringRef folder,
                                          llvm::StringRef name);

/// True if `path` is `outer` or lies in it, before or after following links.
bool isWithin(llvm::StringRef path, llvm::StringRef outer);

/// Checks that `path` is a regular file, or a new name in an existing folder.
llvm::Error checkReplaceable(llvm::StringRef path);

/// Replaces `path` only once all of the new content is on disk.
llvm::Error
writeAtomically(llvm::StringRef path,
                llvm::function_ref<llvm::Error(llvm::raw_ostream &)> write);

/// Starts the message of `error` with `subject`, unless it does already, and
/// keeps its kind.
llvm::Error prefixError(const llvm::Twine &subject, llvm::Error error);

} // namespace mps

#endif // MPS_DIALECT_SUPPORT_FILES_H
