#include "kernels/Base/Layout.h"
#include "kernels/Base/Rounding.h"
#include "kernels/Base/Threads.h"
#include "kernels/Primitive/Operations.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace mps {
namespace {

/// A matrix with the right-hand sides of its equations beside it.
struct AugmentedMatrix {
  double *entries;
  int64_t order;

  double *getRow(int64_t i) const { return entries + i * 2 * order; }

  void subtractRow(int64_t target, int64_t source, double factor,
                   int64_t firstColumn) const {
    for (int64_t j = firstColumn; j < 2 * order; ++j)
      getRow(target)[j] -= factor * getRow(source)[j];
  }

  /// Sets the sides to the identity. False if an entry is not finite.
  bool load(const std::byte *matrix) const;
  /// Leaves U of an LU decomposition. False if the matrix is singular.
  bool triangulate() const;
  void substituteBack() const;
};

class MatrixInverse final : public Primitive {
public:
  MatrixInverse(int64_t batch, int64_t order)
      : batch(batch), order(order),
        threadCount(
            static_cast<int>(std::min<int64_t>(batch, getThreadCount()))) {}

  size_t getScratchBytes() const override {
    return threadCount * getWorkBytes();
  }
  std::string describe() const override { return "lu"; }
  void run(std::span<void *const> operands, void *scratch) const override;

private:
  size_t getWorkBytes() const {
    return alignScratch(2 * order * order * sizeof(double));
  }

  int64_t batch, order;
  int threadCount;
};

} // namespace

bool AugmentedMatrix::load(const std::byte *matrix) const {
  for (int64_t i = 0; i < order; ++i) {
    for (int64_t j = 0; j < order; ++j) {
      float entry = 0;
      std::memcpy(&entry, matrix + floatBytes(i * order + j), sizeof(entry));
      if (!std::isfinite(entry))
        return false;
      getRow(i)[j] = entry;
      getRow(i)[order + j] = i == j ? 1 : 0;
    }
  }
  return true;
}

bool AugmentedMatrix::triangulate() const {
  for (int64_t k = 0; k < order; ++k) {
    int64_t pivot = k;
    for (int64_t i = k + 1; i < order; ++i)
      if (std::abs(getRow(i)[k]) > std::abs(getRow(pivot)[k]))
        pivot = i;
    if (getRow(pivot)[k] == 0)
      return false;
    if (pivot != k)
      std::swap_ranges(getRow(k), getRow(k + 1), getRow(pivot));
    double diagonal = getRow(k)[k];
    for (int64_t j = k; j < 2 * order; ++j)
      getRow(k)[j] /= diagonal;
    for (int64_t i = k + 1; i < order; ++i)
      subtractRow(i, k, getRow(i)[k], k + 1);
  }
  return true;
}

void AugmentedMatrix::substituteBack() const {
  for (int64_t k = order - 1; k > 0; --k)
    for (int64_t i = 0; i < k; ++i)
      subtractRow(i, k, getRow(i)[k], order);
}

void MatrixInverse::run(std::span<void *const> operands, void *scratch) const {
  int64_t size = order * order;
  shareOut(batch, threadCount, [&](int64_t begin, int64_t end, int thread) {
    void *work = advanceBytes(scratch, thread * getWorkBytes());
    for (int64_t index = begin; index < end; ++index) {
      AugmentedMatrix matrix{static_cast<double *>(work), order};
      float *result = static_cast<float *>(operands[1]) + index * size;
      if (!matrix.load(advanceBytes(operands[0], floatBytes(index * size))) ||
          !matrix.triangulate()) {
        std::fill_n(result, size, NAN);
        continue;
      }
      matrix.substituteBack();
      for (int64_t i = 0; i < order; ++i)
        for (int64_t j = 0; j < order; ++j)
          result[i * order + j] = roundToFloat(matrix.getRow(i)[order + j]);
    }
  });
}

std::unique_ptr<Primitive> create(const InverseSpec &spec, CodeLimits) {
  return std::make_unique<MatrixInverse>(spec.batch, spec.order);
}

} // namespace mps
