#include "kernels/Threads.h"

#include <omp.h>
#include <stdexcept>
#include <string>

namespace mps {

void setThreadCount(int count) {
  if (count < 1)
    throw std::invalid_argument("the thread count must be at least 1, not " +
                                std::to_string(count));
  omp_set_num_threads(count);
}

int getThreadCount() { return omp_get_max_threads(); }

ScopedThreadCount::~ScopedThreadCount() { omp_set_num_threads(previous); }

} // namespace mps
