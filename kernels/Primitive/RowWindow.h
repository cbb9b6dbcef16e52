#ifndef MPS_KERNELS_PRIMITIVE_ROWWINDOW_H
#define MPS_KERNELS_PRIMITIVE_ROWWINDOW_H

#include "kernels/Primitive/RowMap.h"

#include <cstring>

namespace mps {

/// The rows that a window lacks, as it moves on from `held` to `needed`.
inline RowRange findMissing(RowRange held, RowRange needed) {
  return {std::max(held.end, needed.begin), needed.end};
}

/// Keeps of the rows in a window those that are still needed, at its start.
/// Gives the rows that it lacks.
inline RowRange slide(std::byte *window, size_t rowBytes, RowRange &held,
                      RowRange needed) {
  RowRange missing = findMissing(held, needed);
  int64_t keptRows = missing.begin - needed.begin;
  if (keptRows > 0 && needed.begin > held.begin)
    std::memmove(window, window + (needed.begin - held.begin) * rowBytes,
                 keptRows * rowBytes);
  held = needed;
  return missing;
}

/// Where row 0 would lie if the window held the whole tensor. That is outside
/// the scratch, so it is worked out as an integer.
inline float *findOrigin(std::byte *window, size_t rowBytes, RowRange held) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<float *>(reinterpret_cast<uintptr_t>(window) -
                                   held.begin * rowBytes);
}

} // namespace mps

#endif // MPS_KERNELS_PRIMITIVE_ROWWINDOW_H
