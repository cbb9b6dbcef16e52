// The one OpenMP pool that serves generated code and the primitives.

#ifndef MPS_KERNELS_BASE_THREADS_H
#define MPS_KERNELS_BASE_THREADS_H

#include <cstdint>

namespace mps {

/// The most that a user may ask for.
inline constexpr int maxThreadCount = 1024;

/// Sets how many threads share the work that the calling thread starts from now
/// on. Throws std::invalid_argument unless `count` is positive. OpenMP's own
/// settings belong to the host program, and stay as they are.
void setThreadCount(int count);

/// Until it is set, the count is OMP_NUM_THREADS, or else the number of CPUs in
/// the process's affinity mask and within its control groups' quota. It is at
/// most OMP_THREAD_LIMIT.
int getThreadCount();

/// Has OpenMP set itself up now, if it has not yet. That starts no thread.
void startOpenMp();

/// Whether OMP_PROC_BIND or its like has OpenMP pin threads to CPUs.
bool bindsThreads();

/// Holds the calling thread's count at one value for a scope.
class ScopedThreadCount {
public:
  explicit ScopedThreadCount(int count);
  ~ScopedThreadCount();

  ScopedThreadCount(const ScopedThreadCount &) = delete;
  ScopedThreadCount &operator=(const ScopedThreadCount &) = delete;

private:
  int previous;
};

/// As many threads as get `workPerThread` each, from 1 to the present count.
/// Waking one for less costs more than it saves.
int chooseThreadCount(double work, double workPerThread);

using ShareFunction = void (*)(const void *context, int64_t begin, int64_t end,
                               int thread);
void shareOut(int64_t count, int threadCount, ShareFunction work,
              const void *context);

/// Calls `work(begin, end, thread)` on up to `threadCount` threads, each with a
/// run of the `count` tasks. It uses the fewest that finish as soon.
/// Consecutive steps over the same rows then find them in the same core's
/// cache. If OpenMP gives fewer threads, each takes several turns, so `work`
/// must never wait for another call of itself. Every thread works in the
/// default floating-point mode if the caller does.
template <typename Work>
void shareOut(int64_t count, int threadCount, const Work &work) {
  shareOut(
      count, threadCount,
      [](const void *context, int64_t begin, int64_t end, int thread) {
        (*static_cast<const Work *>(context))(begin, end, thread);
      },
      &work);
}

/// The second-level cache of one core.
int64_t getL2Bytes();

} // namespace mps

#endif // MPS_KERNELS_BASE_THREADS_H
