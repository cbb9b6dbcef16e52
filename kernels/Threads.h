// The one OpenMP pool that serves generated code and the primitives.

#ifndef MPS_KERNELS_THREADS_H
#define MPS_KERNELS_THREADS_H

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

} // namespace mps

#endif // MPS_KERNELS_THREADS_H
