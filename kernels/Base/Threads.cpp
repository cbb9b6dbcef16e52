#include "kernels/Base/Threads.h"

#include "kernels/Base/ControlGroups.h"
#include "kernels/Base/FloatMode.h"
#include "kernels/Base/Layout.h"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <dlfcn.h>
#include <omp.h>
#include <sched.h>
#include <stdexcept>
#include <string>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>
#include <vector>

namespace mps {

/// libomp maps a file that is named after the process. A process that could not
/// size it leaves it empty, and the next with that number would get SIGBUS.
[[gnu::constructor]] static void removeEmptyRegistration() {
  std::string path = "/dev/shm/__KMP_REGISTERED_LIB_" +
                     std::to_string(getpid()) + "_" + std::to_string(getuid());
  if (struct stat status{};
      lstat(path.c_str(), &status) == 0 && status.st_size == 0)
    unlink(path.c_str());
}

/// Under OMP_PROC_BIND or OMP_PLACES, oneDNN's libgomp pins the first thread as
/// it loads, and libomp would then find one CPU. This gives the others back.
[[gnu::constructor]] static void undoLibgompBinding() {
  void *libgomp = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (!libgomp)
    return;
  auto find = [&]<typename Function>(Function *, const char *name) {
    return reinterpret_cast<Function *>(dlsym(libgomp, name));
  };
  auto *countPlaces = find(omp_get_num_places, "omp_get_num_places");
  auto *countCpus = find(omp_get_place_num_procs, "omp_get_place_num_procs");
  auto *listCpus = find(omp_get_place_proc_ids, "omp_get_place_proc_ids");
  // Some distributions give that name to libomp itself.
  if (countPlaces && !dlsym(libgomp, "__kmpc_fork_call") && countPlaces() > 0) {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    for (int place = 0; place < countPlaces(); ++place) {
      std::vector<int> cpus(countCpus(place));
      listCpus(place, cpus.data());
      for (int cpu : cpus)
        CPU_SET(cpu, &allowed);
    }
    sched_setaffinity(0, sizeof(allowed), &allowed);
  }
  dlclose(libgomp);
}

bool bindsThreads() { return omp_get_proc_bind() != omp_proc_bind_false; }

/// When libomp first meets a thread, it gives it every CPU of the pool, even if
/// the host has pinned it and nobody has asked OpenMP to bind threads.
static void introduceThread() {
  static thread_local bool isKnown = false;
  if (std::exchange(isKnown, true))
    return;
  cpu_set_t cpus;
  bool hasCpus = sched_getaffinity(0, sizeof(cpus), &cpus) == 0;
  omp_get_max_threads();
  if (hasCpus && !bindsThreads())
    sched_setaffinity(0, sizeof(cpus), &cpus);
}

/// 0 until the thread has set one.
static thread_local int chosenCount = 0;

void setThreadCount(int count) {
  if (count < 1)
    throw std::invalid_argument("the thread count must be at least 1, not " +
                                std::to_string(count));
  introduceThread();
  chosenCount = std::min(count, omp_get_thread_limit());
}

int getThreadCount() {
  if (chosenCount != 0)
    return chosenCount;
  introduceThread();
  static const int quota =
      std::getenv("OMP_NUM_THREADS") ? INT_MAX : findGroupCpuCount();
  return std::min({omp_get_max_threads(), omp_get_thread_limit(), quota});
}

int chooseThreadCount(double work, double workPerThread) {
  return static_cast<int>(
      std::clamp<double>(work / workPerThread, 1, getThreadCount()));
}

void startOpenMp() { omp_get_thread_limit(); }

ScopedThreadCount::ScopedThreadCount(int count) : previous(chosenCount) {
  setThreadCount(count);
}

ScopedThreadCount::~ScopedThreadCount() { chosenCount = previous; }

void shareOut(int64_t count, int threadCount, ShareFunction work,
              const void *context) {
  if (count > 0)
    threadCount =
        static_cast<int>(divideUp(count, divideUp(count, threadCount)));
  if (threadCount == 1) {
    work(context, 0, count, 0);
    return;
  }
  introduceThread();
  // omp_get_thread_num could be answered by another runtime in the process.
#pragma omp parallel for num_threads(threadCount) schedule(static, 1)
  for (int thread = 0; thread < threadCount; ++thread) {
    DefaultFloatMode floatMode;
    int64_t begin = count * thread / threadCount;
    int64_t end = count * (thread + 1) / threadCount;
    if (begin < end)
      work(context, begin, end, thread);
  }
}

int64_t getL2Bytes() {
  constexpr int64_t usualBytes = 512 << 10;
  static const int64_t bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
  return bytes > 0 ? bytes : usualBytes;
}

} // namespace mps
