#include "lowering/Schedule/IndexSpace.h"

#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace mlir;

namespace mps {

/// Leaves room to add or subtract two ranges.
static constexpr int64_t maxMagnitude = int64_t{1} << 61;

double estimateTrips(const Extent &extent) {
  return std::max(extent.estimate(), 1.0);
}

IndexExpr IndexExpr::of(IndexVariable variable) {
  IndexExpr expr;
  expr.terms[variable] = 1;
  return expr;
}

Extent IndexExpr::getCoefficient(IndexVariable variable) const {
  auto term = terms.find(variable);
  return term == terms.end() ? Extent() : term->second;
}

IndexExpr IndexExpr::operator+(const IndexExpr &other) const {
  IndexExpr sum = *this;
  sum.constant += other.constant;
  for (const auto &[variable, coefficient] : other.terms) {
    sum.terms[variable] += coefficient;
    if (sum.terms[variable] == 0)
      sum.terms.erase(variable);
  }
  return sum;
}

IndexExpr IndexExpr::operator-(const IndexExpr &other) const {
  return *this + other * -1;
}

IndexExpr IndexExpr::operator*(const Extent &factor) const {
  IndexExpr product(constant * factor);
  for (const auto &[variable, coefficient] : terms)
    if (Extent scaled = coefficient * factor; scaled != 0)
      product.terms[variable] = std::move(scaled);
  return product;
}

std::strong_ordering IndexExpr::operator<=>(const IndexExpr &other) const {
  auto order = std::lexicographical_compare_three_way(
      terms.begin(), terms.end(), other.terms.begin(), other.terms.end(),
      [](const auto &a, const auto &b) {
        return a.first != b.first ? a.first <=> b.first
                                  : Extent::compare(a.second, b.second);
      });
  return order != 0 ? order : Extent::compare(constant, other.constant);
}

IndexExpr linearize(ArrayRef<IndexExpr> indices, const Extents &shape) {
  IndexExpr offset;
  for (auto [index, extent] : llvm::zip_equal(indices, shape))
    offset = offset * extent + index;
  return offset;
}

void IndexSpace::noteExtent(const Extent &extent) {
  if (!extent.isConstant() && !isNotNegative(extent))
    doubtfulExtents.push_back(extent);
}

bool IndexSpace::isNotNegative(const Extent &value) const {
  return isProvablyAtMost(0, value) ||
         (!value.isConstant() &&
          llvm::any_of(doubtfulExtents, [&](const Extent &extent) {
            std::optional<Extent> rest = divideExactly(value, extent);
            return rest && isNotNegative(*rest);
          }));
}

IndexVariable IndexSpace::addLoop(const Extent &extent,
                                  std::optional<IndexVariable> parent) {
  noteExtent(extent);
  IndexVariable loop = variables.size();
  variables.push_back(
      {extent - 1, {loop}, getRunCount(parent) * estimateTrips(extent)});
  return loop;
}

Indices IndexSpace::addLoops(const Extents &shape) {
  Indices indices;
  for (const Extent &extent : shape)
    indices.push_back(extent == 1 ? IndexExpr()
                                  : IndexExpr::of(addLoop(
                                        extent, getInnermostLoop(indices))));
  return indices;
}

double IndexSpace::estimateMagnitude(const IndexExpr &expr) const {
  double magnitude = std::abs(expr.constant.estimate());
  for (const auto &[variable, coefficient] : expr.terms)
    magnitude += std::abs(coefficient.estimate()) *
                 estimateTrips(variables[variable].max);
  return magnitude;
}

std::optional<std::pair<Extent, Extent>>
IndexSpace::getRange(const IndexExpr &expr) const {
  if (estimateMagnitude(expr) > static_cast<double>(maxMagnitude))
    return std::nullopt;
  std::pair range(expr.constant, expr.constant);
  for (const auto &[variable, coefficient] : expr.terms) {

    bool grows = isNotNegative(coefficient);
    if (!grows && !isNotNegative(-coefficient))
      return std::nullopt;
    (grows ? range.second : range.first) +=
        coefficient * variables[variable].max;
  }
  return range;
}

IndexExpr IndexSpace::addQuotient(const Quotient &quotient,
                                  const Extent &maxDividend) {
  auto [entry, isNew] = quotients.try_emplace(quotient, variables.size());
  if (!isNew)
    return IndexExpr::of(entry->second);

  Variable added{.max = mps::floorDiv(maxDividend, quotient.divisor),
                 .divisionDepth = getDivisionDepth(quotient.dividend) + 1,
                 .quotient = quotient};
  for (const auto &[variable, coefficient] : quotient.dividend.terms) {
    llvm::append_range(added.loops, getLoops(variable));
    if (getQuotient(variable))
      continue;
    std::optional<Extent> inner =
        divideExactly(quotient.divisor,
                      isNotNegative(coefficient) ? coefficient : -coefficient);
    std::optional<Extent> outer =
        inner ? divideExactly(getExtent(variable), *inner) : std::nullopt;
    if (outer && *inner != 1 && *outer != 1 && isNotNegative(*inner) &&
        isNotNegative(*outer))
      splits.push_back({variable, *outer, *inner});
  }
  llvm::sort(added.loops);
  added.loops.erase(llvm::unique(added.loops), added.loops.end());
  variables.push_back(std::move(added));
  return IndexExpr::of(entry->second);
}

bool IndexSpace::splitOneLoop(Extents &extents) const {
  for (const auto &[loop, outerExtent, innerExtent] : splits) {
    if (loop >= extents.size())
      continue;
    extents[loop] = outerExtent;
    extents.insert(extents.begin() + loop + 1, innerExtent);
    return true;
  }
  return false;
}

/// The terms that `divisor` divides, divided, and then the rest as it stands.
static std::pair<IndexExpr, IndexExpr> splitMultiples(const IndexExpr &dividend,
                                                      const Extent &divisor) {
  IndexExpr whole;
  IndexExpr rest(dividend.constant);
  for (const auto &[variable, coefficient] : dividend.terms) {
    if (std::optional<Extent> multiple = divideExactly(coefficient, divisor))
      whole.terms[variable] = *multiple;
    else
      rest.terms[variable] = coefficient;
  }
  return {std::move(whole), std::move(rest)};
}

std::optional<Extent>
IndexSpace::divideRange(const std::pair<Extent, Extent> &range,
                        const Extent &divisor) const {
  const auto &[min, max] = range;
  if (Extent lowest = mps::floorDiv(min, divisor);
      lowest == mps::floorDiv(max, divisor))
    return lowest;
  auto [multiple, rest] = dividePolynomials(min, divisor);
  if (isNotNegative(rest) && isNotNegative((multiple + 1) * divisor - 1 - max))
    return multiple;
  return std::nullopt;
}

Extent IndexSpace::getCommonFactor(const Extent &coefficient,
                                   const Extent &divisor) const {
  if (!coefficient.isConstant() && isNotNegative(coefficient) &&
      divideExactly(divisor, coefficient))
    return coefficient;
  return std::gcd(getContent(coefficient), getContent(divisor));
}

IndexExpr IndexSpace::floorDiv(const IndexExpr &dividend,
                               const Extent &divisor) {
  if (divisor == 1)
    return dividend;
  auto [whole, rest] = splitMultiples(dividend, divisor);
  std::optional<std::pair<Extent, Extent>> range = getRange(rest);

  // Taking terms apart is sound only if they add up without wrapping. If not,
  // the value is divided as it is, once a bias has made it positive.
  if (!range ||
      estimateMagnitude(dividend) > static_cast<double>(maxMagnitude)) {
    Extent bias = ceilDiv(maxMagnitude, divisor);
    return addQuotient({dividend + bias * divisor, divisor}, INT64_MAX - 1) -
           bias;
  }
  if (std::optional<Extent> quotient = divideRange(*range, divisor))
    return whole + *quotient;

  const auto &[min, max] = *range;
  whole.constant = mps::floorDiv(min, divisor);
  Extent shift = whole.constant * divisor;
  rest = rest - shift;

  // Dividing in two steps may leave out the inner loops.
  for (const Extent &coefficient : llvm::make_second_range(rest.terms))
    if (Extent factor = getCommonFactor(coefficient, divisor); factor != 1)
      if (std::optional<IndexExpr> high = dropLowTerms(rest, factor))
        return whole + floorDiv(*high, *divideExactly(divisor, factor));
  return whole + addQuotient({rest, divisor}, max - shift);
}

std::optional<IndexExpr> IndexSpace::dropLowTerms(const IndexExpr &dividend,
                                                  const Extent &divisor) const {
  auto [high, low] = splitMultiples(dividend, divisor);
  std::optional<std::pair<Extent, Extent>> range = getRange(low);
  std::optional<Extent> quotient =
      range ? divideRange(*range, divisor) : std::nullopt;
  if (!quotient)
    return std::nullopt;
  return high + *quotient;
}

Indices IndexSpace::delinearize(const IndexExpr &offset, const Extents &shape) {
  for (const Extent &extent : shape)
    noteExtent(extent);
  // Remainders are spelt as differences of quotients, which cancel again in
  // any sum that puts the offset back together.
  Indices indices;
  IndexExpr outer;
  for (auto [extent, stride] : llvm::zip(shape, shape.getStrides())) {
    IndexExpr prefix = extent == 1 ? outer : floorDiv(offset, stride);
    indices.push_back(prefix - outer * extent);
    outer = prefix;
  }
  return indices;
}

IndexExpr IndexSpace::evaluate(AffineExpr expr, ArrayRef<IndexExpr> dims,
                               ArrayRef<IndexExpr> symbols) {
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return symbols[symbol.getPosition()];
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return dims[dim.getPosition()];
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  auto binary = cast<AffineBinaryOpExpr>(expr);
  IndexExpr lhs = evaluate(binary.getLHS(), dims, symbols);
  IndexExpr rhs = evaluate(binary.getRHS(), dims, symbols);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return lhs + rhs;
  case AffineExprKind::Mul:
    return rhs.terms.empty() ? lhs * rhs.constant : rhs * lhs.constant;
  case AffineExprKind::Mod:
    return lhs - floorDiv(lhs, rhs.constant) * rhs.constant;
  case AffineExprKind::CeilDiv:
    return floorDiv(lhs + rhs - 1, rhs.constant);
  default:
    return floorDiv(lhs, rhs.constant);
  }
}

Indices IndexSpace::apply(AffineMap map, ArrayRef<IndexExpr> operands) {
  Indices results;
  for (AffineExpr expr : map.getResults())
    results.push_back(
        evaluate(expr, operands, operands.drop_front(map.getNumDims())));
  return results;
}

std::optional<IndexVariable>
IndexSpace::getInnermostLoop(ArrayRef<IndexExpr> indices) const {
  // A loop is created after those around it.
  std::optional<IndexVariable> innermost;
  for (const IndexExpr &index : indices)
    for (IndexVariable variable : llvm::make_first_range(index.terms))
      innermost = std::max(innermost.value_or(0), getLoops(variable).back());
  return innermost;
}

unsigned IndexSpace::getDivisionDepth(ArrayRef<IndexExpr> indices) const {
  unsigned depth = 0;
  for (const IndexExpr &index : indices)
    for (IndexVariable variable : llvm::make_first_range(index.terms))
      depth = std::max(depth, variables[variable].divisionDepth);
  return depth;
}

double IndexSpace::getRunCount(std::optional<IndexVariable> loop) const {
  return loop ? variables[*loop].runCount : 1;
}

std::optional<Extent> IndexSpace::getStride(const IndexExpr &expr,
                                            IndexVariable loop) const {
  for (IndexVariable variable : llvm::make_first_range(expr.terms))
    if (variable != loop && llvm::is_contained(getLoops(variable), loop))
      return std::nullopt;
  return expr.getCoefficient(loop);
}

} // namespace mps
