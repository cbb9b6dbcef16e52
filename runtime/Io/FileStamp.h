#ifndef MPS_RUNTIME_IO_FILESTAMP_H
#define MPS_RUNTIME_IO_FILESTAMP_H

#include "runtime/Io/Descriptor.h"

#include <sys/stat.h>

namespace mps {

/// Tells from an open file's times whether it has been written to since.
class FileStamp {
public:
  explicit FileStamp(const Descriptor &file);

  const struct stat &getStatus() const { return status; }

  /// A write in the same tick of the clock as the last would leave the times as
  /// they are. This waits until none can.
  void waitForNextTick() const;

  /// A new name, owner or mode is no change, and nor is deleting the file.
  bool isCurrent(const Descriptor &file);

private:
  bool hasSameContentTime(const FileStamp &later) const;
  bool hasSameLabels(const FileStamp &later) const;

  struct stat status{};
  std::string name;
};

} // namespace mps

#endif // MPS_RUNTIME_IO_FILESTAMP_H
