#include "dialect/Reference/Products.h"

#include <algorithm>

namespace mps {

template <int Count>
[[gnu::always_inline]] static void
addTerms(double *__restrict sums, const double *factors, int64_t pitch,
         const double *lines, int64_t columns, int64_t begin, int64_t end) {
  // The dialect is compiled at -O1, which does neither unasked.
#pragma clang loop vectorize(enable)
  for (int64_t column = begin; column < end; ++column)
#pragma unroll
    for (int k = 0; k < Count; ++k)
      sums[column] += factors[k * pitch] * lines[k * columns + column];
}

#ifdef __x86_64__
__attribute__((target_clones("avx512f", "avx2", "default")))
#endif
static void addBlock(llvm::ArrayRef<FactorRow> rows, int64_t pitch,
                     const double *matrix, int64_t depth, int64_t columns,
                     int64_t begin, int64_t end) {
  // Several terms at a time spare most reads and writes of the sums.
  constexpr int64_t steps = 4;
  int64_t k = 0;
  for (; k + steps <= depth; k += steps)
    for (const FactorRow &row : rows)
      addTerms<steps>(row.sums, row.factors + k * pitch, pitch,
                      matrix + k * columns, columns, begin, end);
  for (; k < depth; ++k)
    for (const FactorRow &row : rows)
      addTerms<1>(row.sums, row.factors + k * pitch, pitch,
                  matrix + k * columns, columns, begin, end);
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
