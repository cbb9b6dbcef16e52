// Writing a file so that nothing is lost if the write fails. Failures are
// thrown as std::invalid_argument, with the path.

#ifndef MPS_RUNTIME_IO_PENDINGFILE_H
#define MPS_RUNTIME_IO_PENDINGFILE_H

#include "runtime/Io/Descriptor.h"

namespace mps {

/// Where the name of an output leads.
struct Destination {
  /// Refuses a read-only file, a folder, a named pipe or a device, and a file
  /// in a folder that cannot be written to.
  static Destination find(const std::string &path);

  bool isStream() const { return stream >= 0; }

  /// A regular file or a new name, at the end of any symbolic links.
  std::string path;
  /// Or else a descriptor of this process, which /dev/stdout and its like name.
  int stream = -1;
};

/// By its permissions, which count for root too.
bool isReadOnly(const std::string &path);

/// An unused name in the folder of `path`.
std::string makeTemporaryName(const std::string &path);

/// New content for a destination, which stays as it was until `commit`.
class PendingFile {
public:
  explicit PendingFile(std::string path, bool isExecutable = false);
  ~PendingFile();
  PendingFile(const PendingFile &) = delete;
  PendingFile &operator=(const PendingFile &) = delete;

  /// Where to write. It can seek, even if the destination is a stream.
  int getDescriptor() const { return file.get(); }
  const std::string &getPath() const { return path; }

  void write(std::string_view bytes);
  /// Puts all that was written on disk.
  void sync();
  /// After `sync`, replaces the file or appends to the stream. Refuses if the
  /// calling thread's FileWatch has seen a change.
  void commit();

private:
  void copyToStream() const;

  std::string path;
  Destination destination;
  /// Empty while the file has no name.
  std::string temporary;
  Descriptor file;
};

} // namespace mps

#endif // MPS_RUNTIME_IO_PENDINGFILE_H
