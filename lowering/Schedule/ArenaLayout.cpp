#include "lowering/Schedule/ArenaLayout.h"

#include "kernels/Base/Buffer.h"
#include "llvm/Support/MathExtras.h"

#include <map>

namespace mps {

int64_t getPaddedBytes(const ArenaSlot &slot) {
  return static_cast<int64_t>(llvm::alignTo(slot.bytes, Buffer::alignment));
}

int64_t layOutArena(llvm::ArrayRef<ArenaSlot *> slots) {

  // Taking the lowest gap reuses the bytes that are most likely in cache.
  std::multimap<int64_t, const ArenaSlot *> liveByOffset;
  int64_t size = 0;
  for (ArenaSlot *slot : slots) {
    std::erase_if(liveByOffset, [&](const auto &entry) {
      return entry.second->lastUse < slot->firstUse;
    });
    slot->offset = 0;
    for (auto [offset, other] : liveByOffset) {
      if (slot->offset + slot->bytes <= offset)
        break;
      slot->offset = std::max(slot->offset, offset + getPaddedBytes(*other));
    }
    liveByOffset.emplace(slot->offset, slot);
    size = std::max(size, slot->offset + getPaddedBytes(*slot));
  }
  return size;
}

} // namespace mps
