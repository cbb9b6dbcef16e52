#include "kernels/Attention/HiddenKeys.h"

#include <algorithm>
#include <array>
#include <bit>

namespace mps {

/// Masks add -10,000 or less.
static constexpr float maxHiddenScore = -1000;
/// The softmax's exponential of anything below this is 0.
static constexpr float vanishingDistance = -104;

/// The first is wide enough to read a stored mask at the speed of memory.
static constexpr std::array<int64_t, 2> searchSteps{32 * epilogueLanes,
                                                    4 * epilogueLanes};

void HiddenKeys::find(const Output &scores, RowRange rows, float *block,
                      float largestSum) {
  for (int64_t stepKeys : searchSteps)
    findInSteps(scores, rows, block, largestSum, stepKeys);
}

void HiddenKeys::findInSteps(const Output &scores, RowRange rows, float *block,
                             float largestSum, int64_t stepKeys) {
  std::array<float, searchSteps[0]> sums;
  // Integers vectorise: the lower a negative float, the higher its bits.
  auto lowestBits = std::bit_cast<uint32_t>(highestScore);
  while (visibleCount > stepKeys) {
    int64_t first = (visibleCount - 1) / stepKeys * stepKeys,
            count = visibleCount - first;
    uint32_t low = lowestBits, high = 0;
    for (float sum : {largestSum, -largestSum}) {
      sums.fill(sum);
      // The last row sees the most of a causal mask, and so fails first.
      for (int64_t row = rows.size(); row-- > 0;) {
        scores.deliver(sums.data(), /*stride=*/0, rows.begin + row, 1, first,
                       count);
        for (int64_t key = first; key < visibleCount; ++key) {
          auto bits = std::bit_cast<uint32_t>(block[row * keyCount + key]);
          low = std::min(low, bits);
          high = std::max(high, bits);
        }
        if (low < std::bit_cast<uint32_t>(maxHiddenScore) ||
            high > std::bit_cast<uint32_t>(-INFINITY))
          return;
      }
    }
    highestScore = std::bit_cast<float>(lowestBits = low);
    visibleCount = first;
  }
}

bool HiddenKeys::vanishIn(const float *block, int64_t rowCount) const {
  for (int64_t row = 0; row < rowCount && visibleCount < keyCount; ++row)
    if (std::none_of(block + row * keyCount,
                     block + row * keyCount + visibleCount, [&](float score) {
                       return highestScore - score < vanishingDistance;
                     }))
      return false;
  return true;
}

void HiddenKeys::fill(float *weights) const {
  // One NaN among the scores reaches every weight.
  std::fill(weights + visibleCount, weights + keyCount, weights[0] * 0);
}

} // namespace mps
