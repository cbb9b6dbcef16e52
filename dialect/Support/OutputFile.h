// Writing files so that nothing is lost: neither the earlier file if a write
// fails, nor an input that is named as an output.

#ifndef MPS_DIALECT_SUPPORT_OUTPUTFILE_H
#define MPS_DIALECT_SUPPORT_OUTPUTFILE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

namespace mps {

class PendingFile;

/// For a tool's process: from now on, nothing here replaces an input.
void startProtectingInputs();

/// Counts `path` as an input. readFile does this for all that it reads.
void protectInput(llvm::StringRef path);

/// Fails if `path` is an input, or a folder that holds one.
llvm::Error checkNotInput(llvm::StringRef path);

/// Checks that `path` is a Destination, and no input.
llvm::Error checkReplaceable(llvm::StringRef path);

/// The same for several, none of which may be another. Empty ones are left out.
llvm::Error checkAllReplaceable(llvm::ArrayRef<std::string> paths);

/// A PendingFile behind LLVM's streams and errors, which spares the inputs.
class OutputFile {
public:
  static llvm::Expected<std::unique_ptr<OutputFile>>
  create(llvm::StringRef path, bool isExecutable = false);
  OutputFile(const OutputFile &) = delete;
  OutputFile &operator=(const OutputFile &) = delete;
  ~OutputFile();

  llvm::raw_fd_ostream &os() { return stream; }

  /// Puts all that was written on disk, and reports any write that failed.
  /// Files that belong together are all synced before the first is committed.
  llvm::Error sync();
  /// Syncs, and replaces the path.
  llvm::Error commit();

private:
  OutputFile(llvm::StringRef path, std::unique_ptr<PendingFile> pending);

  std::string path;
  std::unique_ptr<PendingFile> file;
  llvm::raw_fd_ostream stream;
  std::optional<uint64_t> syncedBytes;
};

/// Replaces `path` only once all of the new content is on disk.
llvm::Error
writeAtomically(llvm::StringRef path,
                llvm::function_ref<llvm::Error(llvm::raw_ostream &)> write);

} // namespace mps

#endif // MPS_DIALECT_SUPPORT_OUTPUTFILE_H
