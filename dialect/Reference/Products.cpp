#include "dialect/Reference/Products.h"

#include <algorithm>

namespace mps {

#ifdef __x86_64__
__attribute__((target_clones("avx512f", "avx2", "default")))
#endif
static void addBlock(llvm::ArrayRef<FactorRow> rows, int64_t pitch,
                     const double *matrix, int64_t depth, int64_t columns,
                     int64_t begin, int64_t end) {
  for (int64_t k = 0; k < depth; ++k) {
    const double *__restrict line = matrix + k * columns;
    for (const FactorRow &row : rows) {
      double factor = row.factors[k * pitch], *__restrict sums = row.sums;
#pragma clang loop interleave_count(2)
      for (int64_t column = begin; column < end; ++column)
        sums[column] += factor * line[column];
    }
  }
}

void addProducts(llvm::ArrayRef<FactorRow> rows, int64_t pitch,
                 const double *matrix, int64_t depth, int64_t columns) {
  // The sums of these stay in the first cache.
  constexpr int64_t blockColumns = 256;
  for (int64_t begin = 0; begin < columns; begin += blockColumns)
    addBlock(rows, pitch, matrix, depth, columns, begin,
             std::min(columns, begin + blockColumns));
}

} // namespace mps
