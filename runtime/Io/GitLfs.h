#ifndef MPS_RUNTIME_IO_GITLFS_H
#define MPS_RUNTIME_IO_GITLFS_H

#include <stdexcept>
#include <string>

namespace mps {

/// A checkout without Git LFS holds a few lines of text for each large file.
inline void refuseLfsPointer(const std::string &path, std::string_view start) {
  if (start.starts_with("version https://git-lfs"))
    throw std::invalid_argument(path +
                                ": this is a Git LFS pointer, not the file "
                                "itself; fetch it with 'git lfs pull'");
}

} // namespace mps

#endif // MPS_RUNTIME_IO_GITLFS_H
