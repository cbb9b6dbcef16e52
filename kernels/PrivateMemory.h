#ifndef MPS_KERNELS_PRIVATEMEMORY_H
#define MPS_KERNELS_PRIVATEMEMORY_H

#include <cstdlib>
#include <memory>

namespace mps {

/// Aligned memory for a primitive's packed inputs.
class PrivateMemory {
public:
  PrivateMemory() = default;
  /// Leaves the bytes uninitialised. Throws std::bad_alloc.
  explicit PrivateMemory(size_t byteCount);
  static PrivateMemory copyOf(const void *source, size_t byteCount);

  void *data() const { return bytes.get(); }

private:
  struct Free {
    void operator()(void *memory) const { std::free(memory); }
  };
  std::unique_ptr<void, Free> bytes;
};

} // namespace mps

#endif // MPS_KERNELS_PRIVATEMEMORY_H
