// How a product is cut into tasks, each a block of rows times a panel.

#ifndef MPS_KERNELS_MATMUL_GEMMTASKS_H
#define MPS_KERNELS_MATMUL_GEMMTASKS_H

#include "kernels/Primitive/RowMap.h"

namespace mps {

/// Below this many multiply-adds in f32, waking a thread costs more than it
/// saves.
inline constexpr double gemmWorkPerThread = 150'000;

/// For `threadCount` threads, and blocks of about `wantedRows`. `panelCount`
/// counts those of all products in a batch.
int64_t chooseBlockCount(int64_t rows, int64_t wantedRows, int64_t panelCount,
                         bool sharesRows, int threadCount);

/// One of `count` nearly equal parts.
inline RowRange getPart(RowRange rows, int64_t index, int64_t count) {
  return {rows.begin + rows.size() * index / count,
          rows.begin + rows.size() * (index + 1) / count};
}

} // namespace mps

#endif // MPS_KERNELS_MATMUL_GEMMTASKS_H
