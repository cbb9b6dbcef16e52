#include "tools/Common/Running/Comparison.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace mps {

Tolerance Tolerance::getDefault(ElementType type) {
  if (!isFloat(type) || isStorageOnly(type))
    return {};
  if (getFacts(type).part == ElementType::BF16)
    return {.absolute = 1e-2, .relative = 5e-2};
  if (getFacts(type).part == ElementType::F16)
    return {.absolute = 1e-3, .relative = 1e-2};
  return {.absolute = 1e-5, .relative = 1e-4};
}

static std::vector<int64_t> getPosition(size_t index, ArrayRef<int64_t> shape) {
  std::vector<int64_t> position(shape.size());
  for (size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
    position[axis] = static_cast<int64_t>(index % shape[axis]);
  return position;
}

/// Zero for equal values and for two NaNs. Infinite where only one is finite.
static Number getDistance(Number got, Number want) {
  if (got == want || (std::isnan(got) && std::isnan(want)))
    return 0;
  if (std::isfinite(got) && std::isfinite(want))
    return std::abs(got - want);
  return std::numeric_limits<Number>::infinity();
}

/// The modulus of the finite parts.
static Number getMagnitude(ComplexNumber value) {
  auto finite = [](Number part) { return std::isfinite(part) ? part : 0; };
  if (value.imag() == 0)
    return std::abs(finite(value.real()));
  return std::hypot(finite(value.real()), finite(value.imag()));
}

static double square(Number x) { return static_cast<double>(x * x); }

/// To three digits, so that what is printed can be given as a tolerance.
static double roundUp(Number value) {
  if (value <= 0 || !std::isfinite(static_cast<double>(value)))
    return std::max(0.0, static_cast<double>(value));
  auto exponent = static_cast<int>(std::floor(std::log10(value))) - 2;
  for (auto digits = static_cast<int>(value / std::pow(Number(10), exponent));;
       ++digits) {
    double rounded = std::strtod(
        formatv("{0}e{1}", digits, exponent).str().c_str(), nullptr);
    if (rounded >= value)
      return rounded;
  }
}

/// `errors` lacks the zeros, which make up the rest of `count`.
static Number getPercentile(std::vector<double> &errors, size_t count,
                            int percent) {
  size_t rank = divideCeil(count * percent, 100),
         zeroCount = count - errors.size();
  if (rank <= zeroCount)
    return 0;
  auto place = errors.begin() + (rank - zeroCount - 1);
  std::ranges::nth_element(errors, place);
  return *place;
}

bool Comparison::passed() const {
  return shapesAgree && nonFiniteCount == 0 &&
         (mismatchCount == 0 || !tolerance.checksElements) &&
         distance.getPsnr() >= tolerance.leastPsnr.value_or(-INFINITY) &&
         distance.getCosine() >= tolerance.leastCosine.value_or(-1) &&
         topAgreement == 1;
}

Comparison compare(TensorView got, TensorView want, Tolerance tolerance,
                   std::optional<ElementType> unit) {
  want = resolveOpaque(want, got.type);
  Comparison result{.tolerance = tolerance,
                    .expectedType = want.getSpec().str(),
                    .shapesAgree = equal(got.shape, want.shape)};
  if (!result.shapesAgree)
    return result;
  if (tolerance.topCount)
    result.topAgreement =
        getTopAgreement(got, want, static_cast<size_t>(*tolerance.topCount));

  std::vector<double> errors;
  Number absolute = 0, relative = 0, ulps = 0;
  // The share of the tolerance, and then the error.
  std::pair<Number, Number> worst;
  size_t worstIndex = 0;
  for (size_t i = 0, count = got.size(); i < count; ++i) {
    ComplexNumber actual = getElement(got, i), wanted = getElement(want, i);
    Number error = getDistance(actual.real(), wanted.real());
    if (actual.imag() != wanted.imag())
      error = std::hypot(error, getDistance(actual.imag(), wanted.imag()));
    Number magnitude = getMagnitude(wanted);
    result.sharedNanCount += error == 0 && std::isnan(actual.real());
    if (std::isfinite(error))
      result.distance += {square(error), square(getMagnitude(actual)),
                          square(magnitude), static_cast<double>(magnitude), 1};
    if (error == 0)
      continue;
    Number ulp = getUlp(unit.value_or(got.type), magnitude);
    Number bound = tolerance.absolute + (tolerance.relative * magnitude) +
                   (tolerance.ulps * ulp);
    Number excess = error - bound;
    result.mismatchCount += excess > 0;
    if (std::pair share(error / bound, error); share > worst) {
      worst = share;
      worstIndex = i;
    }
    absolute = std::max(absolute, error - (tolerance.relative * magnitude) -
                                      (tolerance.ulps * ulp));
    ulps = std::max(
        ulps,
        (error - tolerance.absolute - (tolerance.relative * magnitude)) / ulp);
    if (Number rest = error - tolerance.absolute - (tolerance.ulps * ulp);
        rest > 0)
      relative = std::max(relative, rest / magnitude);
    if (std::isfinite(error)) {
      errors.push_back(static_cast<double>(error));
      result.maxAbsoluteError = std::max(result.maxAbsoluteError, error);
    } else {
      ++result.nonFiniteCount;
    }
  }
  result.distance.strayCount = result.nonFiniteCount;
  if (result.nonFiniteCount > 0 && result.nonFiniteCount == got.size())
    result.maxAbsoluteError = INFINITY;
  for (auto [percent, value] :
       zip(Comparison::percents, result.errorPercentiles))
    value = getPercentile(errors, got.size() - result.nonFiniteCount, percent);
  result.smallestPassing = {roundUp(absolute), roundUp(relative),
                            roundUp(ulps)};
  if (worst.second > 0)
    result.worst = {getPosition(worstIndex, got.shape),
                    getElement(got, worstIndex), getElement(want, worstIndex)};
  return result;
}

} // namespace mps
