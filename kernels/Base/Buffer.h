#ifndef MPS_KERNELS_BASE_BUFFER_H
#define MPS_KERNELS_BASE_BUFFER_H

#include <cstddef>
#include <memory>

namespace mps {

/// Uninitialised memory that starts on a cache line.
class Buffer {
public:
  static constexpr size_t alignment = 64;

  Buffer() = default;
  /// Throws std::runtime_error, with the size, if the machine lacks the memory.
  explicit Buffer(size_t byteCount);

  std::byte *data() const { return bytes.get(); }
  size_t size() const { return bytes ? byteCount : 0; }

private:
  struct Free {
    void operator()(std::byte *pointer) const;
  };
  std::unique_ptr<std::byte, Free> bytes;
  size_t byteCount = 0;
};

} // namespace mps

#endif // MPS_KERNELS_BASE_BUFFER_H
