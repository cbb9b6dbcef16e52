#ifndef MPS_KERNELS_BASE_PRIVATEMEMORY_H
#define MPS_KERNELS_BASE_PRIVATEMEMORY_H

#include "kernels/Base/Allocation.h"

#include <memory>

namespace mps {

/// Aligned memory for a primitive's packed inputs.
class PrivateMemory {
public:
  PrivateMemory() = default;
  /// Leaves the bytes uninitialised. Throws as allocateBytes does.
  explicit PrivateMemory(size_t byteCount);
  static PrivateMemory copyOf(const void *source, size_t byteCount);

  void *data() const { return bytes.get(); }

private:
  struct Free {
    void operator()(void *memory) const { freeBytes(memory); }
  };
  std::unique_ptr<void, Free> bytes;
};

} // namespace mps

#endif // MPS_KERNELS_BASE_PRIVATEMEMORY_H
