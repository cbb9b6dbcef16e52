// Lines up two sequences.

#ifndef MPS_TOOLS_MPS_DEBUG_ALIGNMENT_H
#define MPS_TOOLS_MPS_DEBUG_ALIGNMENT_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace mps::debug {

/// Pairs of indices, rising in both, with the highest total score. A pair
/// scores 0 if it cannot be one, 1 if it is alike, and 2 if it is equal. What
/// lies between an equal start and end stays unpaired if it is very long.
std::vector<std::pair<size_t, size_t>>
align(size_t firstCount, size_t secondCount,
      llvm::function_ref<int(size_t, size_t)> score);

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_ALIGNMENT_H
