#include "kernels/PrivateMemory.h"

#include <cstring>
#include <new>
#include <sys/mman.h>

namespace mps {

PrivateMemory::PrivateMemory(size_t byteCount) {
  // Weights are streamed whole in every run, which thrashes a TLB of 4K pages.
  constexpr size_t hugePageBytes = size_t{2} << 20;
  bool isLarge = byteCount >= hugePageBytes;
  void *memory = nullptr;
  if (posix_memalign(&memory, isLarge ? hugePageBytes : 64, byteCount) != 0)
    throw std::bad_alloc();
  bytes.reset(memory);
  if (isLarge)
    madvise(memory, byteCount, MADV_HUGEPAGE);
}

PrivateMemory PrivateMemory::copyOf(const void *source, size_t byteCount) {
  PrivateMemory copy(byteCount);
  std::memcpy(copy.data(), source, byteCount);
  return copy;
}

} // namespace mps
