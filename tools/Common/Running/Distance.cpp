#include "tools/Common/Running/Distance.h"

#include "runtime/Io/Elements.h"

#include <algorithm>
#include <cmath>

namespace mps {

Distance &Distance::operator+=(const Distance &other) {
  squaredError += other.squaredError;
  squaredGot += other.squaredGot;
  squaredWanted += other.squaredWanted;
  peak = std::max(peak, other.peak);
  count += other.count;
  strayCount += other.strayCount;
  return *this;
}

double Distance::getError() const {
  if (strayCount > 0)
    return INFINITY;
  if (squaredError == 0)
    return 0;
  return squaredWanted > 0 ? std::sqrt(squaredError / squaredWanted) : 1;
}

double Distance::getCosine() const {
  if (strayCount == 0 && squaredError == 0)
    return 1;
  double got = std::sqrt(squaredGot), wanted = std::sqrt(squaredWanted);
  if (strayCount > 0 || got * wanted == 0)
    return strayCount > 0 ? -1 : 0;
  // The law of cosines keeps the digits of a result that is near 1.
  return std::clamp(1 - (squaredError - (got - wanted) * (got - wanted)) /
                            (2 * got * wanted),
                    -1.0, 1.0);
}

double Distance::getPsnr() const {
  if (strayCount > 0 || squaredError == 0)
    return strayCount > 0 ? -INFINITY : INFINITY;
  return 10 *
         std::log10(peak * peak * static_cast<double>(count) / squaredError);
}

double getTopAgreement(TensorView got, TensorView want, size_t count) {
  size_t width = 1, total = got.size(), agreeing = 0;
  for (int64_t extent : got.shape)
    width = extent > 1 ? extent : width;
  for (size_t row = 0; row < total; row += width) {
    size_t best = row, rank = 0;
    for (size_t i = row; i < row + width; ++i)
      if (getElement(want, i).real() > getElement(want, best).real())
        best = i;
    Number score = getElement(got, best).real();
    // Of equal scores the first ranks higher.
    for (size_t i = row; i < row + width; ++i) {
      Number other = getElement(got, i).real();
      rank += other > score || (other == score && i < best);
    }
    agreeing += rank < count && !std::isnan(score) ? width : 0;
  }
  return total == 0
             ? 1
             : static_cast<double>(agreeing) / static_cast<double>(total);
}

} // namespace mps
