// The measures of how far a whole tensor is from another.

#ifndef MPS_TOOLS_COMMON_RUNNING_DISTANCE_H
#define MPS_TOOLS_COMMON_RUNNING_DISTANCE_H

#include "runtime/Io/Tensor.h"

namespace mps {

/// Sums over pairs of a finite element and the one that is wanted.
struct Distance {
  Distance &operator+=(const Distance &other);

  /// The norm of the difference over that of what is wanted.
  double getError() const;
  double getCosine() const;
  /// In decibels, with the largest wanted magnitude for the peak.
  double getPsnr() const;

  double squaredError = 0, squaredGot = 0, squaredWanted = 0, peak = 0;
  size_t count = 0;
  /// The other pairs, in which a NaN or an infinity meets something else. Any
  /// one makes each measure its worst.
  size_t strayCount = 0;
};

/// The share of the rows in which the best class of `want` is among the `count`
/// best of `got`. The classes lie along the last axis that has several.
double getTopAgreement(TensorView got, TensorView want, size_t count);

} // namespace mps

#endif // MPS_TOOLS_COMMON_RUNNING_DISTANCE_H
