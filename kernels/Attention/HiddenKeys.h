#ifndef MPS_KERNELS_ATTENTION_HIDDENKEYS_H
#define MPS_KERNELS_ATTENTION_HIDDENKEYS_H

#include "kernels/Primitive/Output.h"
#include "kernels/Primitive/RowMap.h"
#include <cmath>

namespace mps {

/// The trailing keys that a mask hides from a block of queries, whatever their
/// products with them are.
class HiddenKeys {
public:
  /// Hides none.
  explicit HiddenKeys(int64_t keyCount)
      : keyCount(keyCount), visibleCount(keyCount) {}

  /// Tries the scores' epilogue, which must be monotone, on the least and the
  /// greatest sum. That overwrites `block`, where it puts the scores of `rows`.
  void find(const Output &scores, RowRange rows, float *block,
            float largestSum);

  int64_t getVisibleCount() const { return visibleCount; }

  /// Whether each row has a visible score so high that the hidden ones get a
  /// weight of exactly 0.
  bool vanishIn(const float *block, int64_t rowCount) const;

  /// Completes a row of weights, as the softmax over all the keys would have.
  void fill(float *weights) const;

private:
  void findInSteps(const Output &scores, RowRange rows, float *block,
                   float largestSum, int64_t stepKeys);

  int64_t keyCount, visibleCount;
  float highestScore = -INFINITY;
};

} // namespace mps

#endif // MPS_KERNELS_ATTENTION_HIDDENKEYS_H
