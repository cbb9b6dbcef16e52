#include "kernels/Base/Allocation.h"

#include "kernels/Base/ControlGroups.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <malloc.h>
#include <stdexcept>
#include <string>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

namespace mps {

static constexpr size_t cacheLineBytes = 64;
static constexpr size_t hugePageBytes = size_t{2} << 20;
/// Measuring the heap is slow, so it is done once for this many bytes.
static constexpr size_t bytesBetweenChecks = size_t{64} << 20;
static constexpr unsigned char poison = 0xFF;

/// What the machine, or the container that the process is in, can give.
static size_t findMachineBytes() {
  struct sysinfo machine{};
  if (sysinfo(&machine) != 0)
    return SIZE_MAX;
  return std::min(machine.totalram * machine.mem_unit, findGroupMemoryBytes()) +
         machine.totalswap * machine.mem_unit;
}

static size_t getLimitBytes() {
  static const size_t machineBytes = findMachineBytes();
  size_t bytes = machineBytes;
  for (auto resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      bytes = std::min<size_t>(bytes, limit.rlim_cur);
  return bytes;
}

static double addHeapBytes(size_t byteCount) {
  struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) +
         static_cast<double>(byteCount);
}

static std::string formatMebibytes(double byteCount) {
  return std::to_string(static_cast<uint64_t>(byteCount * 0x1p-20)) + " MiB";
}

static std::string describeNeed(double byteCount) {
  return "not enough memory: it needs at least " + formatMebibytes(byteCount);
}

void checkTotalMemory(double byteCount) {
  if (auto limit = static_cast<double>(getLimitBytes()); byteCount > limit)
    throw std::runtime_error(describeNeed(byteCount) +
                             ", and this process may use " +
                             formatMebibytes(limit));
}

void checkMemory(size_t byteCount) {
  static std::atomic<size_t> uncheckedBytes;
  if (byteCount < bytesBetweenChecks &&
      uncheckedBytes.fetch_add(byteCount) < bytesBetweenChecks)
    return;
  uncheckedBytes = 0;
  checkTotalMemory(addHeapBytes(byteCount));
}

static bool usesGuardPages() {
  static const bool isSet = std::getenv("MPS_GUARD_PAGES") != nullptr;
  return isSet;
}

static size_t getPageBytes() { return sysconf(_SC_PAGESIZE); }

/// Maps a page that holds the mapping's size, a guard, the data and a guard.
static void *allocateGuarded(size_t byteCount) {
  size_t page = getPageBytes();
  size_t dataBytes = (byteCount + page - 1) / page * page;
  size_t mappedBytes = dataBytes + 3 * page;
  void *mapping = mmap(nullptr, mappedBytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED)
    return nullptr;
  *static_cast<size_t *>(mapping) = mappedBytes;
  char *data = static_cast<char *>(mapping) + 2 * page;
  std::memset(data, poison, dataBytes);
  mprotect(data - page, page, PROT_NONE);
  mprotect(data + dataBytes, page, PROT_NONE);
  return data + dataBytes - byteCount;
}

static void freeGuarded(unsigned char *bytes) {
  size_t page = getPageBytes();
  unsigned char *data = bytes - reinterpret_cast<uintptr_t>(bytes) % page;
  // No guard covers the rest of the first page, so a write shows only here.
  if (std::count(data, bytes, poison) != bytes - data)
    std::abort();
  void *mapping = data - 2 * page;
  munmap(mapping, *static_cast<size_t *>(mapping));
}

void *allocateBytes(size_t byteCount) {
  checkMemory(byteCount);
  void *bytes = nullptr;
  bool isLarge = byteCount >= hugePageBytes;
  if (usesGuardPages())
    bytes = allocateGuarded(byteCount);
  else if (posix_memalign(&bytes, isLarge ? hugePageBytes : cacheLineBytes,
                          std::max<size_t>(byteCount, 1)) != 0)
    bytes = nullptr;
  if (!bytes)
    throw std::runtime_error(describeNeed(addHeapBytes(byteCount)));
  // Huge pages make the first touch, and streaming weights, much cheaper.
  if (isLarge)
    madvise(bytes, byteCount, MADV_HUGEPAGE);
  return bytes;
}

void freeBytes(void *bytes) {
  if (bytes && usesGuardPages())
    freeGuarded(static_cast<unsigned char *>(bytes));
  else
    std::free(bytes);
}

void poisonIfGuarded(void *bytes, size_t byteCount) {
  if (usesGuardPages())
    std::memset(bytes, poison, byteCount);
}

} // namespace mps
