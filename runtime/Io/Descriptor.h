#ifndef MPS_RUNTIME_IO_DESCRIPTOR_H
#define MPS_RUNTIME_IO_DESCRIPTOR_H

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace mps {

/// Owns an open file, or nothing if its number is negative.
class Descriptor {
public:
  explicit Descriptor(int number = -1) : number(number) {}
  Descriptor(Descriptor &&other) noexcept
      : number(std::exchange(other.number, -1)) {}
  Descriptor &operator=(Descriptor &&other) noexcept {
    std::swap(number, other.number);
    return *this;
  }
  ~Descriptor() {
    if (number >= 0)
      close(number);
  }

  explicit operator bool() const { return number >= 0; }
  int get() const { return number; }
  /// A link that leads to the file, even if that has no name.
  std::string getLink() const {
    return "/proc/self/fd/" + std::to_string(number);
  }

private:
  int number;
};

/// False, with errno set, unless all of `bytes` are written.
inline bool writeWhole(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count >= 0)
      bytes.remove_prefix(count);
    else if (errno != EINTR)
      return false;
  }
  return true;
}

/// Throws std::invalid_argument, with the path and errno, unless `isDone`.
inline void checkCall(bool isDone, const std::string &path) {
  if (int code = errno; !isDone)
    throw std::invalid_argument(path + ": " +
                                std::generic_category().message(code));
}

} // namespace mps

#endif // MPS_RUNTIME_IO_DESCRIPTOR_H
