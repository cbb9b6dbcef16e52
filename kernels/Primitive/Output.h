#ifndef MPS_KERNELS_PRIMITIVE_OUTPUT_H
#define MPS_KERNELS_PRIMITIVE_OUTPUT_H

#include "kernels/Base/Layout.h"

#include <cstring>
#include <span>

namespace mps {

/// Generated code that takes a block of sums, while they are in the cache, to
/// whatever follows from them. The first column is a multiple of
/// `epilogueLanes`, and so is the count unless the block reaches the last.
using EpilogueFunction = void (*)(void *const *operands, const float *sums,
                                  int64_t stride, int64_t firstRow,
                                  int64_t rowCount, int64_t firstColumn,
                                  int64_t columnCount);

inline constexpr int64_t epilogueLanes = 16;

/// Where the sums of a contraction go. They form a matrix whose columns are the
/// result's last axis, and are either stored or given to an epilogue.
struct Output {
  int64_t columns = 0;
  float *matrix = nullptr;
  EpilogueFunction epilogue = nullptr;
  void *const *epilogueOperands = nullptr;

  /// That of a Contraction with these operands.
  static Output of(std::span<void *const> operands, int64_t columns,
                   bool hasEpilogue) {
    if (!hasEpilogue)
      return {columns, static_cast<float *>(operands[2])};
    return {columns, nullptr, reinterpret_cast<EpilogueFunction>(operands[2]),
            operands.data() + 3};
  }

  /// Generated code lacks the type tag that UBSan would read before it.
  [[clang::no_sanitize("function")]] void
  deliver(const float *sums, int64_t stride, int64_t firstRow, int64_t rowCount,
          int64_t firstColumn, int64_t columnCount) const {
    if (epilogue) {
      epilogue(epilogueOperands, sums, stride, firstRow, rowCount, firstColumn,
               columnCount);
      return;
    }
    for (int64_t row = 0; row < rowCount; ++row)
      std::memcpy(matrix + (firstRow + row) * columns + firstColumn,
                  sums + row * stride, floatBytes(columnCount));
  }
};

} // namespace mps

#endif // MPS_KERNELS_PRIMITIVE_OUTPUT_H
