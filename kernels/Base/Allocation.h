// Where the memory of tensors, arenas and packed weights comes from.

#ifndef MPS_KERNELS_BASE_ALLOCATION_H
#define MPS_KERNELS_BASE_ALLOCATION_H

#include <cstddef>

namespace mps {

/// Throws std::runtime_error, with the need and the limit, if the process can
/// never hold this many bytes. Linux would grant them, and then kill it.
void checkTotalMemory(double byteCount);

/// The same, for bytes that come on top of those that the heap holds.
void checkMemory(size_t byteCount);

/// Uninitialised bytes that start on a cache line. Throws as checkMemory does.
///
/// With MPS_GUARD_PAGES set, they are poisoned, and end where a page begins
/// that cannot be touched. They are then only as aligned as their count is.
void *allocateBytes(size_t byteCount);
void freeBytes(void *bytes);

/// With MPS_GUARD_PAGES set, sets every bit, which makes a NaN of any float.
void poisonIfGuarded(void *bytes, size_t byteCount);

} // namespace mps

#endif // MPS_KERNELS_BASE_ALLOCATION_H
