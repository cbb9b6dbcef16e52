// What can be proved of an extent's size, and the factors that this simplifies.

#include "dialect/IR/Extent.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>
#include <numeric>

using namespace llvm;

namespace mps {

using Kind = Factor::Kind;

namespace {

/// A long double holds any int64_t exactly, and products cannot overflow it.
struct Interval {
  long double low, high;
};

} // namespace

static Interval getInterval(const Extent &extent);

static Interval getInterval(const Factor &factor) {
  if (factor.kind == Kind::Symbol)
    return {0, maxSymbolValue};
  Interval a = getInterval(factor.lhs), b = getInterval(factor.rhs);
  if (factor.kind == Kind::Minimum)
    return {std::min(a.low, b.low), std::min(a.high, b.high)};
  if (factor.kind == Kind::Maximum)
    return {std::max(a.low, b.low), std::max(a.high, b.high)};
  if (factor.rhs.isConstant())
    return {std::floor(a.low / b.low), std::floor(a.high / b.low)};
  return {std::min(a.low, 0.0L), std::max(a.high, 0.0L)};
}

static Interval getInterval(const Extent &extent) {
  auto constant = static_cast<long double>(extent.getConstantPart());
  Interval sum{constant, constant};
  for (const Monomial &term : extent.getTerms()) {
    auto coefficient = static_cast<long double>(term.coefficient);
    Interval a{coefficient, coefficient};
    for (const Factor &factor : term.factors) {
      Interval b = getInterval(factor);
      auto [low, high] = std::minmax(
          {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
      a = {low, high};
    }
    sum = {sum.low + a.low, sum.high + a.high};
  }
  return sum;
}

/// Whether its numbers can be multiplied by others like them without wrapping.
static bool hasSmallNumbers(const Extent &extent) {
  return isInt<31>(extent.getConstantPart()) &&
         all_of(extent.getTerms(), [](const Monomial &term) {
           return isInt<31>(term.coefficient);
         });
}

/// Intervals forget that min(n, 8) has to do with n. So up to `depth` times, a
/// factor is replaced by what bounds it.
static bool isProvablyNotNegative(const Extent &extent, int depth) {
  Interval interval = getInterval(extent);
  if (interval.low >= 0 || interval.high < 0 || depth == 0 ||
      !hasSmallNumbers(extent))
    return interval.low >= 0;

  // Symbols sort first.
  const Monomial *chosen = nullptr;
  for (const Monomial &term : extent.getTerms())
    if (term.factors.back().kind != Kind::Symbol &&
        (!chosen || (chosen->coefficient > 0 && term.coefficient < 0)))
      chosen = &term;
  if (!chosen)
    return false;
  const Factor &factor = chosen->factors.back();
  Extent others = Monomial{1, ArrayRef(chosen->factors).drop_back()}.toExtent();
  if (getInterval(others).low < 0 || !hasSmallNumbers(factor.lhs) ||
      !hasSmallNumbers(factor.rhs))
    return false;

  Extent rest = extent - chosen->toExtent();
  Extent weight = others * chosen->coefficient;
  bool isAdded = chosen->coefficient > 0;
  if (factor.kind == Kind::Quotient) {
    Extent slack = factor.rhs - 1;
    return slack.isConstant() &&
           isProvablyNotNegative(
               rest * factor.rhs + slack +
                   weight * (isAdded ? factor.lhs - slack : factor.lhs),
               depth - 1);
  }
  auto holdsWith = [&](const Extent &operand) {
    return isProvablyNotNegative(rest + weight * operand, depth - 1);
  };
  return isAdded == (factor.kind == Kind::Maximum)
             ? holdsWith(factor.lhs) || holdsWith(factor.rhs)
             : holdsWith(factor.lhs) && holdsWith(factor.rhs);
}

bool isProvablyAtMost(const Extent &a, const Extent &b) {
  if (a.isConstant() && b.isConstant())
    return a.getConstantPart() <= b.getConstantPart();
  if (getInterval(a).high <= getInterval(b).low)
    return true;
  return isInt<62>(a.getConstantPart()) && isInt<62>(b.getConstantPart()) &&
         isProvablyNotNegative(b - a, /*depth=*/4);
}

static Extent makeExtremum(Kind kind, const Extent &a, const Extent &b) {
  if (isProvablyAtMost(a, b))
    return kind == Kind::Minimum ? a : b;
  if (isProvablyAtMost(b, a))
    return kind == Kind::Minimum ? b : a;
  auto [lhs, rhs] = std::minmax(a, b, ExtentOrder());
  return Extent(Factor{kind, 0, lhs, rhs});
}

Extent minOf(const Extent &a, const Extent &b) {
  return makeExtremum(Kind::Minimum, a, b);
}

Extent maxOf(const Extent &a, const Extent &b) {
  return makeExtremum(Kind::Maximum, a, b);
}

/// Two routes to one size, such as a strided convolution and its shortcut,
/// should end in one form.
static Extent divideByNumber(const Extent &dividend, int64_t divisor) {
  int64_t constant = dividend.getConstantPart();
  auto [whole, rest] = dividePolynomials(dividend - constant, divisor);
  whole += divideFloorSigned(constant, divisor);
  if (rest == 0)
    return whole;
  int64_t common = std::gcd(getContent(rest), divisor);
  rest = *divideExactly(rest, common) + mod(constant, divisor) / common;
  divisor /= common;

  for (const Monomial &term : rest.getTerms()) {
    const Factor &inner = term.factors.front();
    if (term.coefficient == 1 && term.factors.size() == 1 &&
        inner.kind == Kind::Quotient && inner.rhs.isConstant() &&
        isInt<31>(divisor) && hasSmallNumbers(inner.rhs) &&
        hasSmallNumbers(rest))
      return whole + floorDiv(inner.lhs + (rest - Extent(inner)) * inner.rhs,
                              inner.rhs * divisor);
  }
  if (isProvablyAtMost(0, rest) && isProvablyAtMost(rest, divisor - 1))
    return whole;
  return whole + Extent(Factor{Kind::Quotient, 0, rest, divisor});
}

Extent floorDiv(const Extent &dividend, const Extent &divisor) {
  if (divisor.isConstant()) {
    int64_t number = std::max<int64_t>(divisor.getConstantPart(), 1);
    return dividend.isConstant()
               ? Extent(divideFloorSigned(dividend.getConstantPart(), number))
               : divideByNumber(dividend, number);
  }
  auto [whole, rest] = dividePolynomials(dividend, divisor);
  if (rest == 0 ||
      (isProvablyAtMost(0, rest) && isProvablyAtMost(rest + 1, divisor)))
    return whole;
  if (rest == -1 ||
      (isProvablyAtMost(rest, -1) && isProvablyAtMost(-rest, divisor)))
    return whole - 1;
  return Extent(Factor{Kind::Quotient, 0, dividend, divisor});
}

Extent ceilDiv(const Extent &dividend, const Extent &divisor) {
  return floorDiv(dividend - 1, divisor) + 1;
}

} // namespace mps
