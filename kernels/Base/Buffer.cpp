#include "kernels/Base/Buffer.h"

#include "kernels/Base/Allocation.h"

namespace mps {

Buffer::Buffer(size_t byteCount)
    : bytes(static_cast<std::byte *>(allocateBytes(byteCount))),
      byteCount(byteCount) {}

void Buffer::Free::operator()(std::byte *pointer) const { freeBytes(pointer); }

} // namespace mps
