// Zip archives, through libzip.

#ifndef MPS_DIALECT_SUPPORT_ZIP_H
#define MPS_DIALECT_SUPPORT_ZIP_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace mps {

bool isZip(llvm::StringRef content);

/// Writes the content of one file of an archive to the stream.
using ZipExtractor = llvm::function_ref<llvm::Error(llvm::raw_ostream &)>;

/// Calls `visit` with the name and size of each file, leaving out folders and
/// the __MACOSX files that Finder adds.
llvm::Error forEachZipFile(
    llvm::StringRef content,
    llvm::function_ref<llvm::Error(llvm::StringRef, uint64_t, ZipExtractor)>
        visit);

struct ZipFile {
  std::string name;
  /// The content, in parts that something else owns.
  std::vector<llvm::StringRef> parts;
};

/// Writes an uncompressed archive, atomically.
llvm::Error writeZip(llvm::StringRef path, llvm::ArrayRef<ZipFile> files);

} // namespace mps

#endif // MPS_DIALECT_SUPPORT_ZIP_H
