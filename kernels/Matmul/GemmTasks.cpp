#include "kernels/Matmul/GemmTasks.h"

#include "kernels/Base/Layout.h"
#include <algorithm>

namespace mps {

int64_t chooseBlockCount(int64_t rows, int64_t wantedRows, int64_t panelCount,
                         bool sharesRows, int threadCount) {
  constexpr int64_t minRows = 6;
  int64_t count = divideUp(rows, wantedRows);
  if (sharesRows && rows / threadCount >= minRows)
    count = divideUp(count, threadCount) * threadCount;
  auto isUneven = [&] {
    int64_t tasks = count * panelCount;
    return divideUp(tasks, threadCount) * threadCount * 16 > tasks * 17;
  };
  while (isUneven() && rows / (count + 1) >= minRows)
    ++count;
  return count;
}

} // namespace mps
