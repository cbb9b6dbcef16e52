// Rounds a tensor to its declared type, and measures it in the same pass.

#ifndef MPS_TOOLS_MPS_DEBUG_STEPPING_FIGURES_H
#define MPS_TOOLS_MPS_DEBUG_STEPPING_FIGURES_H

#include "tools/Common/Running/Distance.h"
#include <functional>
#include <memory>

namespace mps::debug {

/// The parts of a complex number count as elements.
struct Figures {
  Figures &operator+=(const Figures &other);
  /// The share of the value's norm that `squares` makes up.
  double getShare(double squares) const;

  /// Of the rounded elements from the guide's.
  Distance distance;
  /// The largest finite magnitude. That of an element that overflows is what it
  /// would have been.
  double largest = 0;
  size_t nanCount = 0, infinityCount = 0;
  /// The infinities that rounding made.
  size_t overflowCount = 0;
  size_t guideNanCount = 0;
  /// Elements of a mask, which count nowhere else.
  size_t maskedCount = 0;
  /// Before rounding: the subnormal elements, and those of them that keep under
  /// four bits.
  size_t subnormalCount = 0, lostCount = 0;
  double squaredSubnormals = 0, squaredRounding = 0;
};

/// A copy with f32 for f16 or bf16. Any other tensor stays as it is.
std::shared_ptr<Tensor> widen(std::shared_ptr<Tensor> tensor);

/// Rounds `own` to `declared`, on a copy if it has other owners, and measures
/// it against `guide`, whose shape is the same. Where `mayBeMask`, hugely
/// negative elements are taken for one.
Figures roundAndMeasure(std::shared_ptr<Tensor> &own, const Tensor &guide,
                        ElementType declared, bool mayBeMask);

/// The same without rounding, for tensors of any types.
Figures measure(const Tensor &own, const Tensor &guide, bool mayBeMask = false);

/// A copy of a wide tensor with 0 for each element for which `isCleared` holds.
std::shared_ptr<Tensor> clearWhere(const Tensor &tensor,
                                   const std::function<bool(float)> &isCleared);

float getSmallestNormal(ElementType type);

} // namespace mps::debug

#endif // MPS_TOOLS_MPS_DEBUG_STEPPING_FIGURES_H
