#include "kernels/OneDnn/OneDnnSoftmax.h"

#include "kernels/Base/Threads.h"
#include "kernels/OneDnn/OneDnn.h"

#include <algorithm>
#include <limits>
#include <optional>

namespace mps {

/// Inputs may start at any byte.
using UnalignedFloat [[gnu::aligned(1)]] = float;

/// Gives one row the results that IEEE arithmetic has for infinities and NaN.
/// oneDNN's exp clamps its argument, which loses them.
static void repairRow(const UnalignedFloat *input, float *result,
                      int64_t length) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  int hasPoison = 0, hasMasked = 0, hasUnmasked = 0;
#pragma omp simd reduction(| : hasPoison, hasMasked, hasUnmasked)
  for (int64_t i = 0; i < length; ++i) {
    hasPoison |= !(input[i] < infinity);
    hasMasked |= input[i] == -infinity;
    hasUnmasked |= input[i] != -infinity;
  }
  if (hasPoison || !hasUnmasked) {
    std::fill_n(result, length, std::numeric_limits<float>::quiet_NaN());
  } else if (hasMasked) {
#pragma omp simd
    for (int64_t i = 0; i < length; ++i)
      result[i] = input[i] == -infinity ? 0 : result[i];
  }
}

namespace {

class OneDnnSoftmax final : public Primitive {
public:
  explicit OneDnnSoftmax(Lines lines)
      : rows(lines.outer * lines.inner), length(lines.length),
        softmax(onednn::createSoftmax(rows, length)) {
    if (lines.inner == 1 || length == 1)
      return;
    Layout given = Layout::rowMajor({lines.outer, length, lines.inner});
    Layout axisLast = Layout::columnMajor(given.shape);
    transposes = {onednn::createCopy(given, axisLast),
                  onednn::createCopy(axisLast, given)};
  }

  size_t getScratchBytes() const override {
    if (!transposes)
      return softmax.scratchBytes;
    return getCopyBytes() +
           std::max({softmax.scratchBytes, transposes->there.scratchBytes,
                     transposes->back.scratchBytes});
  }

  std::string describe() const override { return softmax.description; }

  void run(std::span<void *const> operands, void *scratch) const override {
    const auto *input = static_cast<const float *>(operands[0]);
    auto *result = static_cast<float *>(operands[1]);
    if (!transposes) {
      runOnRows(input, result, scratch);
      return;
    }
    auto *copy = static_cast<float *>(scratch);
    scratch = advanceBytes(scratch, getCopyBytes());
    transposes->there.run(input, result, scratch);
    runOnRows(result, copy, scratch);
    transposes->back.run(copy, result, scratch);
  }

private:
  /// oneDNN 2 has fast code only for a contiguous axis, so another is moved
  /// last and back.
  struct Transposes {
    onednn::UnaryKernel there, back;
  };

  size_t getCopyBytes() const {
    return alignScratch(floatBytes(rows * length));
  }

  void runOnRows(const float *input, float *result, void *scratch) const {
    softmax.run(input, result, scratch);
    shareOut(rows, getThreadCount(), [&](int64_t begin, int64_t end, int) {
      for (int64_t row = begin; row < end; ++row)
        repairRow(input + row * length, result + row * length, length);
    });
  }

  int64_t rows;
  int64_t length;
  onednn::UnaryKernel softmax;
  std::optional<Transposes> transposes;
};

} // namespace

std::unique_ptr<Primitive> createOneDnnSoftmax(Lines lines) {
  return std::make_unique<OneDnnSoftmax>(lines);
}

} // namespace mps
