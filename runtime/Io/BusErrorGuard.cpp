#include "runtime/Io/BusErrorGuard.h"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <dlfcn.h>
#include <mutex>
#include <sys/mman.h>

namespace mps {

/// The handler can take no lock, so slots are used again and never freed.
struct BusErrorGuard::Slot {
  std::atomic<bool> isTaken = true, hasFaulted = false;
  /// Null while the slot guards nothing.
  std::atomic<const char *> start = nullptr;
  std::atomic<size_t> byteCount = 0;
  Slot *next = nullptr;
};

using Slot = BusErrorGuard::Slot;

static std::atomic<Slot *> firstSlot;
static struct sigaction hostAction;

static bool replaceByZeros(const void *address) {
  for (Slot *slot = firstSlot; slot; slot = slot->next) {
    const char *start = slot->start;
    size_t byteCount = slot->byteCount;
    if (!start || slot->start != start ||
        reinterpret_cast<uintptr_t>(address) -
                reinterpret_cast<uintptr_t>(start) >=
            byteCount)
      continue;
    slot->hasFaulted = true;
    return mmap(const_cast<char *>(start), byteCount, PROT_READ,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
  }
  return false;
}

static void handleBusError(int number, siginfo_t *details, void *context) {
  bool isFault = details->si_code > 0;
  if (isFault && replaceByZeros(details->si_addr))
    return;
  if (hostAction.sa_handler == SIG_DFL || hostAction.sa_handler == SIG_IGN) {
    if (isFault || hostAction.sa_handler == SIG_DFL) {
      std::signal(number, SIG_DFL);
      std::raise(number);
    }
  } else if (hostAction.sa_flags & SA_SIGINFO) {
    hostAction.sa_sigaction(number, details, context);
  } else {
    hostAction.sa_handler(number);
  }
}

static void installHandler() {
  // The handler must outlive a dlclose of the library that holds it.
  if (Dl_info own{}; dladdr(&firstSlot, &own))
    dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  struct sigaction action{};
  action.sa_sigaction = handleBusError;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGBUS, &action, &hostAction);
}

static Slot &takeSlot() {
  for (Slot *slot = firstSlot; slot; slot = slot->next)
    if (!slot->isTaken.exchange(true))
      return *slot;
  auto *slot = new Slot;
  while (!firstSlot.compare_exchange_weak(slot->next, slot))
    continue;
  return *slot;
}

BusErrorGuard::BusErrorGuard(std::string_view mapping) : slot(takeSlot()) {
  static std::once_flag installed;
  std::call_once(installed, installHandler);
  slot.hasFaulted = false;
  slot.byteCount = mapping.size();
  slot.start = mapping.data();
}

BusErrorGuard::~BusErrorGuard() {
  slot.start = nullptr;
  slot.isTaken = false;
}

bool BusErrorGuard::hasFaulted() const { return slot.hasFaulted; }

} // namespace mps
