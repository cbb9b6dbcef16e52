// Zip archives, through libarchive. Faults are thrown as std::invalid_argument.

#ifndef MPS_RUNTIME_IO_ZIP_H
#define MPS_RUNTIME_IO_ZIP_H

#include "runtime/Io/PendingFile.h"

#include <functional>
#include <span>
#include <vector>

namespace mps {

bool isZip(std::string_view content);

/// A file of an archive that is being read.
struct ZipEntry {
  using Sink = std::function<void(std::string_view)>;

  std::string name;
  uint64_t size;
  /// Gives the content in parts, never more than `size` in all.
  std::function<void(const Sink &)> extract;
};

/// Leaves out folders, and the __MACOSX files that Finder adds.
void forEachZipEntry(std::string_view content,
                     const std::function<void(const ZipEntry &)> &visit);

/// A file of an archive that is to be written.
struct ZipMember {
  std::string name;
  /// Its content is one after the other.
  std::string header;
  std::string_view data;
};

/// Writes an uncompressed archive.
void writeZip(std::span<const ZipMember> members, PendingFile &file);

} // namespace mps

#endif // MPS_RUNTIME_IO_ZIP_H
