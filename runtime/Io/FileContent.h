// Reading files that someone may write to while their bytes are in use. A copy
// stays as it is. A mapping takes no memory of its own, but follows the file,
// so whatever was computed from it counts only if the file has not changed.

#ifndef MPS_RUNTIME_IO_FILECONTENT_H
#define MPS_RUNTIME_IO_FILECONTENT_H

#include <memory>
#include <string>
#include <vector>

namespace mps {

class WatchedMapping;

/// The files that one model, or one command, has mapped.
class FileWatch {
public:
  /// While it lives, this is the calling thread's watch.
  class Scope {
  public:
    explicit Scope(FileWatch &watch);
    ~Scope();
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;

  private:
    FileWatch *previous;
  };

  /// Throws std::invalid_argument, from then on, once a file has been written
  /// to while it was mapped. Threads may call this at once.
  void check() const;
  /// Checks the calling thread's watch, if it has one.
  static void checkCurrent();

private:
  friend class FileContent;

  std::vector<std::shared_ptr<WatchedMapping>> mappings;
  size_t copiedBytes = 0;
};

/// A regular file's bytes. They are mapped if they are many and the calling
/// thread has a watch, and otherwise copied.
class FileContent {
public:
  static constexpr size_t alignment = 4096;

  /// Throws std::invalid_argument, with the path, unless it can be read.
  explicit FileContent(const std::string &path);
  ~FileContent();
  FileContent(const FileContent &) = delete;
  FileContent &operator=(const FileContent &) = delete;

  std::string_view getBytes() const { return bytes; }
  /// If so, the pages can be dropped, and come back when they are touched.
  bool isMapped() const { return mapping != nullptr; }

private:
  std::string_view bytes;
  std::unique_ptr<char, void (*)(void *)> copy;
  std::shared_ptr<WatchedMapping> mapping;
};

} // namespace mps

#endif // MPS_RUNTIME_IO_FILECONTENT_H
