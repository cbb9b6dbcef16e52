#include "runtime/Api/HostCall.h"

#include "kernels/Base/Threads.h"

#include <pthread.h>
#include <sched.h>

namespace mps {

/// Calls share it, and a fork takes it alone. Calls that overlap without a
/// pause must not keep a fork waiting for ever.
static constexpr pthread_rwlock_t openGate =
    PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static pthread_rwlock_t forkGate = openGate;
static locale_t plainLocale;
static bool openMpBindsThreads;

/// Those of the thread that forks. OpenMP's handler would widen them.
static cpu_set_t forkingCpus;

static void beforeFork() {
  pthread_rwlock_wrlock(&forkGate);
  CPU_ZERO(&forkingCpus);
  if (!openMpBindsThreads)
    sched_getaffinity(0, sizeof(forkingCpus), &forkingCpus);
}

static void inForkedChild() {
  forkGate = openGate;
  if (CPU_COUNT(&forkingCpus) > 0)
    sched_setaffinity(0, sizeof(forkingCpus), &forkingCpus);
}

static void setUp() {
  plainLocale = newlocale(LC_ALL_MASK, "C", nullptr);
  // The handler that was added last runs first. OpenMP's takes locks that a
  // call needs in order to finish, so it must be there before ours.
  startOpenMp();
  openMpBindsThreads = bindsThreads();
  pthread_atfork(
      beforeFork, [] { pthread_rwlock_unlock(&forkGate); }, inForkedChild);
}

HostCall::HostCall() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, setUp);
  pthread_rwlock_rdlock(&forkGate);
  hostLocale = uselocale(plainLocale);
}

HostCall::~HostCall() {
  uselocale(hostLocale);
  pthread_rwlock_unlock(&forkGate);
}

} // namespace mps
