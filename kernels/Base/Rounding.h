#ifndef MPS_KERNELS_BASE_ROUNDING_H
#define MPS_KERNELS_BASE_ROUNDING_H

#include <cmath>
#include <limits>

namespace mps {

/// Gives every NaN the same bits, since those of a computed one vary by CPU.
inline float roundToFloat(double value) {
  return std::isnan(value) ? std::numeric_limits<float>::quiet_NaN()
                           : static_cast<float>(value);
}

} // namespace mps

#endif // MPS_KERNELS_BASE_ROUNDING_H
