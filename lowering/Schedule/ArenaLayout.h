// Packs buffers with known lifetimes into one block of memory.

#ifndef MPS_LOWERING_SCHEDULE_ARENALAYOUT_H
#define MPS_LOWERING_SCHEDULE_ARENALAYOUT_H

#include "llvm/ADT/ArrayRef.h"

namespace mps {

struct ArenaSlot {
  int64_t bytes = 0;
  /// The first and the last step that use it.
  size_t firstUse = 0, lastUse = 0;
  /// Set by layOutArena, to a multiple of a cache line.
  int64_t offset = 0;
};

/// The slot's size, rounded up to a cache line.
int64_t getPaddedBytes(const ArenaSlot &slot);

/// Gives slots that are live together distinct bytes, and returns the arena's
/// size. They must be in the order of their first use.
int64_t layOutArena(llvm::ArrayRef<ArenaSlot *> slots);

} // namespace mps

#endif // MPS_LOWERING_SCHEDULE_ARENALAYOUT_H
