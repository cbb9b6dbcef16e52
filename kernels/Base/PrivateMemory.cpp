#include "kernels/Base/PrivateMemory.h"

#include <cstring>

namespace mps {

// Whole cache lines stay aligned beside a guard page too.
PrivateMemory::PrivateMemory(size_t byteCount)
    : bytes(allocateBytes((byteCount + 63) / 64 * 64)) {}

PrivateMemory PrivateMemory::copyOf(const void *source, size_t byteCount) {
  PrivateMemory copy(byteCount);
  std::memcpy(copy.data(), source, byteCount);
  return copy;
}

} // namespace mps
