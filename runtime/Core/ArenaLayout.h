// Packs buffers with known lifetimes into one block of memory.

#ifndef MPS_RUNTIME_CORE_ARENALAYOUT_H
#define MPS_RUNTIME_CORE_ARENALAYOUT_H

#include "kernels/Base/Fields.h"

#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>

namespace mps {

struct ArenaSlot {
  int64_t bytes = 0;
  /// The first and the last step that use it.
  size_t firstUse = 0, lastUse = 0;
  /// Set by layOutArena, to a multiple of a cache line.
  int64_t offset = 0;

  MPS_FIELDS(bytes, firstUse, lastUse, offset)
};

/// Rounds up to a cache line.
int64_t padToCacheLine(int64_t bytes);

/// Gives slots that are live together distinct bytes, and returns the arena's
/// size. They must be in the order of their first use.
int64_t layOutArena(std::span<ArenaSlot> slots);

} // namespace mps

#endif // MPS_RUNTIME_CORE_ARENALAYOUT_H
