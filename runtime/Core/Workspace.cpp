#include "runtime/Core/Workspace.h"

#include "kernels/Base/Allocation.h"

#include <algorithm>

namespace mps {

/// Leaves some room, since a need that has grown once tends to go on growing.
static void grow(Buffer &buffer, size_t byteCount) {
  if (buffer.data() && buffer.size() >= byteCount) {
    poisonIfGuarded(buffer.data(), buffer.size());
    return;
  }
  byteCount = std::max(byteCount, buffer.size() + buffer.size() / 4);
  buffer = Buffer();
  // Whole cache lines stay aligned beside a guard page too.
  buffer = Buffer(byteCount + -byteCount % Buffer::alignment);
}

void Workspace::reserve(const Needs &needs) {
  grow(arena, needs.arenaBytes);
  grow(scratch, needs.scratchBytes);
  if (operands.size() < needs.operandCount)
    operands.resize(needs.operandCount);
}

} // namespace mps
