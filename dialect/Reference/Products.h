// The inner loop of all contractions.

#ifndef MPS_DIALECT_REFERENCE_PRODUCTS_H
#define MPS_DIALECT_REFERENCE_PRODUCTS_H

#include "llvm/ADT/ArrayRef.h"

namespace mps {

/// Factors that lie `pitch` apart, and the sums that they are added into.
struct FactorRow {
  const double *factors;
  double *sums;
};

/// For each row and column, adds factors[k] * matrix[k][column] to the sum, in
/// order of k.
void addProducts(llvm::ArrayRef<FactorRow> rows, int64_t pitch,
                 const double *matrix, int64_t depth, int64_t columns);

/// So many rows at a time read the matrix often enough to pay for fetching it.
inline constexpr int64_t rowsAtOnce = 16;

} // namespace mps

#endif // MPS_DIALECT_REFERENCE_PRODUCTS_H
