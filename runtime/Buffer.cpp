#include "runtime/Buffer.h"

#include <stdexcept>
#include <string>
#include <sys/mman.h>
#include <sys/sysinfo.h>

namespace mps {

static constexpr size_t hugePageBytes = size_t{2} << 20;

/// Linux would grant a larger request, and kill the process on touching it.
static bool exceedsMachine(size_t byteCount) {
  struct sysinfo machine{};
  return sysinfo(&machine) == 0 &&
         byteCount / machine.mem_unit > machine.totalram + machine.totalswap;
}

Buffer::Buffer(size_t byteCount) : byteCount(byteCount) {
  bool isLarge = byteCount >= hugePageBytes;
  void *memory = nullptr;
  if ((isLarge && exceedsMachine(byteCount)) ||
      posix_memalign(&memory, isLarge ? hugePageBytes : alignment,
                     byteCount + 1) != 0)
    throw std::runtime_error("not enough memory: a buffer needs " +
                             std::to_string(byteCount >> 20) + " MiB");
  bytes.reset(static_cast<std::byte *>(memory));
  // Huge pages make the first touch and strided reads much cheaper.
  if (isLarge)
    madvise(memory, byteCount, MADV_HUGEPAGE);
}

} // namespace mps
