// The one OpenMP pool that serves generated code and the primitives.

#ifndef MPS_KERNELS_THREADS_H
#define MPS_KERNELS_THREADS_H

#include <cstdint>

namespace mps {

/// Sets how many threads share the work that the calling thread starts from now
/// on. Throws std::invalid_argument unless `count` is positive.
void setThreadCount(int count);

/// Until it is set, the count is OMP_NUM_THREADS, or else the number of CPUs in
/// the process's affinity mask.
int getThreadCount();

/// Holds the calling thread's count at one value for a scope.
class ScopedThreadCount {
public:
  explicit ScopedThreadCount(int count) { setThreadCount(count); }
  ~ScopedThreadCount();

  ScopedThreadCount(const ScopedThreadCount &) = delete;
  ScopedThreadCount &operator=(const ScopedThreadCount &) = delete;

private:
  int previous = getThreadCount();
};

using ShareFunction = void (*)(const void *context, int64_t begin, int64_t end,
                               int thread);
void shareOut(int64_t count, int threadCount, ShareFunction work,
              const void *context);

/// Calls `work(begin, end, thread)` on up to `threadCount` threads, each with a
/// run of the `count` tasks. Consecutive steps over the same rows then find
/// them in the same core's cache.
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

#endif // MPS_KERNELS_THREADS_H
