#ifndef MPS_RUNTIME_AOT_MAPPEDFILE_H
#define MPS_RUNTIME_AOT_MAPPEDFILE_H

#include <string>

namespace mps {

class MappedFile {
public:
  /// Throws std::invalid_argument, with the path, unless it is a regular file
  /// that can be read.
  explicit MappedFile(const std::string &path);
  ~MappedFile();
  MappedFile(const MappedFile &) = delete;
  MappedFile &operator=(const MappedFile &) = delete;

  std::string_view getBytes() const { return bytes; }

private:
  std::string_view bytes;
};

} // namespace mps

#endif // MPS_RUNTIME_AOT_MAPPEDFILE_H
