#include "runtime/Core/Flow.h"

#include <algorithm>
#include <stdexcept>

namespace mps {

void FlowStep::checkInput(const TensorSpec &spec) const {
  auto allows = [](int64_t declared, int64_t met) {
    return declared < 0 || declared == met;
  };
  if (kind == Kind::CheckShape &&
      !std::ranges::equal(shape, spec.shape, allows))
    throw std::invalid_argument(origin + ", but meets the shape [" +
                                joinExtents(spec.shape) + "]");
  if ((kind == Kind::JumpUnless || kind == Kind::JumpUnlessBelow) &&
      spec.getElementCount() != 1)
    throw std::invalid_argument(
        origin + "needs a predicate or bound of one element, but has " +
        std::to_string(spec.getElementCount()));
}

void Flow::checkDepth(const FlowStep &call, size_t depth) const {
  if (depth >= maxCallDepth)
    throw std::runtime_error(call.origin + "nests calls more than " +
                             std::to_string(maxCallDepth) + " deep");
}

} // namespace mps
