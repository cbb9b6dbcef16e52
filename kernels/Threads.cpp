#include "kernels/Threads.h"

#include <omp.h>
#include <stdexcept>
#include <string>
#include <unistd.h>

namespace mps {

void setThreadCount(int count) {
  if (count < 1)
    throw std::invalid_argument("the thread count must be at least 1, not " +
                                std::to_string(count));
  omp_set_num_threads(count);
}

int getThreadCount() { return omp_get_max_threads(); }

ScopedThreadCount::~ScopedThreadCount() { omp_set_num_threads(previous); }

void shareOut(int64_t count, int threadCount, ShareFunction work,
              const void *context) {
  if (count == 1 || threadCount == 1) {
    work(context, 0, count, 0);
    return;
  }
#pragma omp parallel num_threads(threadCount)
  {
    int threads = omp_get_num_threads(), thread = omp_get_thread_num();
    int64_t begin = count * thread / threads;
    int64_t end = count * (thread + 1) / threads;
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
