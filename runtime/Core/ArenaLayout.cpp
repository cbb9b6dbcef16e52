#include "runtime/Core/ArenaLayout.h"

#include "kernels/Base/Buffer.h"

#include <algorithm>
#include <vector>

namespace mps {

int64_t padToCacheLine(int64_t bytes) {
  return bytes + (-bytes & static_cast<int64_t>(Buffer::alignment - 1));
}

int64_t layOutArena(std::span<ArenaSlot> slots) {
  // Taking the lowest gap reuses the bytes that are most likely in cache.
  std::vector<const ArenaSlot *> liveByOffset;
  int64_t size = 0;
  for (ArenaSlot &slot : slots) {
    std::erase_if(liveByOffset, [&](const ArenaSlot *other) {
      return other->lastUse < slot.firstUse;
    });
    slot.offset = 0;
    auto next = liveByOffset.begin();
    for (; next != liveByOffset.end() &&
           slot.offset + slot.bytes > (*next)->offset;
         ++next)
      slot.offset = std::max(slot.offset,
                             (*next)->offset + padToCacheLine((*next)->bytes));
    liveByOffset.insert(next, &slot);
    size = std::max(size, slot.offset + padToCacheLine(slot.bytes));
  }
  return size;
}

} // namespace mps
