#include "lowering/Schedule/IndexSpace.h"

#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace mlir;

namespace mps {

/// Leaves room to add or subtract two ranges.
static constexpr int64_t maxMagnitude = int64_t{1} << 61;

static int64_t addWrapping(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) + b);
}

int64_t multiplyWrapping(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) * b);
}

IndexExpr IndexExpr::of(IndexVariable variable) {
  IndexExpr expr;
  expr.terms[variable] = 1;
  return expr;
}

int64_t IndexExpr::getCoefficient(IndexVariable variable) const {
  auto term = terms.find(variable);
  return term == terms.end() ? 0 : term->second;
}

IndexExpr IndexExpr::operator+(const IndexExpr &other) const {
  IndexExpr sum = *this;
  sum.constant = addWrapping(constant, other.constant);
  for (auto [variable, coefficient] : other.terms) {
    sum.terms[variable] = addWrapping(getCoefficient(variable), coefficient);
    if (sum.terms[variable] == 0)
      sum.terms.erase(variable);
  }
  return sum;
}

IndexExpr IndexExpr::operator-(const IndexExpr &other) const {
  return *this + other * -1;
}

IndexExpr IndexExpr::operator*(int64_t factor) const {
  IndexExpr product(multiplyWrapping(constant, factor));
  for (auto [variable, coefficient] : terms)
    if (int64_t scaled = multiplyWrapping(coefficient, factor))
      product.terms[variable] = scaled;
  return product;
}

IndexExpr linearize(ArrayRef<IndexExpr> indices, ArrayRef<int64_t> shape) {
  IndexExpr offset;
  for (auto [index, extent] : llvm::zip_equal(indices, shape))
    offset = offset * extent + index;
  return offset;
}

IndexVariable IndexSpace::addLoop(int64_t extent,
                                  std::optional<IndexVariable> parent) {
  IndexVariable loop = variables.size();
  variables.push_back(
      {extent - 1, {loop}, getRunCount(parent) * static_cast<double>(extent)});
  return loop;
}

Indices IndexSpace::addLoops(ArrayRef<int64_t> shape) {
  Indices indices;
  for (int64_t extent : shape)
    indices.push_back(extent == 1 ? IndexExpr()
                                  : IndexExpr::of(addLoop(
                                        extent, getInnermostLoop(indices))));
  return indices;
}

std::optional<std::pair<int64_t, int64_t>>
IndexSpace::getRange(const IndexExpr &expr) const {
  uint64_t magnitude = llvm::AbsoluteValue(expr.constant);
  std::pair range(expr.constant, expr.constant);
  for (auto [variable, coefficient] : expr.terms) {
    int64_t max = variables[variable].max;
    magnitude = llvm::SaturatingMultiplyAdd<uint64_t>(
        llvm::AbsoluteValue(coefficient), std::max<int64_t>(max, 1), magnitude);
    if (magnitude > maxMagnitude)
      return std::nullopt;
    (coefficient < 0 ? range.first : range.second) += coefficient * max;
  }
  return range;
}

IndexExpr IndexSpace::addQuotient(const Quotient &quotient,
                                  int64_t maxDividend) {
  auto [entry, isNew] = quotients.try_emplace(quotient, variables.size());
  if (!isNew)
    return IndexExpr::of(entry->second);

  Variable added{.max = maxDividend / quotient.divisor,
                 .divisionDepth = getDivisionDepth(quotient.dividend) + 1,
                 .quotient = quotient};
  for (auto [variable, coefficient] : quotient.dividend.terms) {
    llvm::append_range(added.loops, getLoops(variable));
    if (getQuotient(variable) || quotient.divisor % coefficient != 0)
      continue;
    int64_t inner = std::abs(quotient.divisor / coefficient);
    if (inner > 1 && inner < getExtent(variable) &&
        getExtent(variable) % inner == 0)
      splits.push_back({variable, inner});
  }
  llvm::sort(added.loops);
  added.loops.erase(llvm::unique(added.loops), added.loops.end());
  variables.push_back(std::move(added));
  return IndexExpr::of(entry->second);
}

bool IndexSpace::splitOneLoop(SmallVectorImpl<int64_t> &extents) const {
  for (auto [loop, innerExtent] : splits) {
    if (loop >= extents.size())
      continue;
    extents[loop] /= innerExtent;
    extents.insert(extents.begin() + loop + 1, innerExtent);
    return true;
  }
  return false;
}

/// The terms that `divisor` divides, divided, and then the rest as it stands.
static std::pair<IndexExpr, IndexExpr> splitMultiples(const IndexExpr &dividend,
                                                      int64_t divisor) {
  IndexExpr whole;
  IndexExpr rest(dividend.constant);
  for (auto [variable, coefficient] : dividend.terms) {
    if (coefficient % divisor == 0)
      whole.terms[variable] = coefficient / divisor;
    else
      rest.terms[variable] = coefficient;
  }
  return {std::move(whole), std::move(rest)};
}

IndexExpr IndexSpace::floorDiv(const IndexExpr &dividend, int64_t divisor) {
  if (divisor == 1)
    return dividend;
  // Taking terms apart is sound only if they add up without wrapping. If not,
  // the value is divided as it is, once a bias has made it positive.
  if (!getRange(dividend)) {
    int64_t bias = llvm::divideCeilSigned(maxMagnitude, divisor);
    return addQuotient({dividend + bias * divisor, divisor}, INT64_MAX - 1) -
           bias;
  }

  auto [whole, rest] = splitMultiples(dividend, divisor);
  auto [min, max] = *getRange(rest);
  whole.constant = llvm::divideFloorSigned(min, divisor);
  if (llvm::divideFloorSigned(max, divisor) == whole.constant)
    return whole;
  int64_t shift = whole.constant * divisor;
  rest = rest - shift;
  // Dividing in two steps may leave out the inner loops.
  for (int64_t coefficient : llvm::make_second_range(rest.terms))
    if (int64_t factor = std::gcd(coefficient, divisor); factor > 1)
      if (std::optional<IndexExpr> high = dropLowTerms(rest, factor))
        return whole + floorDiv(*high, divisor / factor);
  return whole + addQuotient({rest, divisor}, max - shift);
}

std::optional<IndexExpr> IndexSpace::dropLowTerms(const IndexExpr &dividend,
                                                  int64_t divisor) const {
  auto [high, low] = splitMultiples(dividend, divisor);
  std::optional<std::pair<int64_t, int64_t>> range = getRange(low);
  if (!range)
    return std::nullopt;
  high.constant = llvm::divideFloorSigned(range->first, divisor);
  if (llvm::divideFloorSigned(range->second, divisor) != high.constant)
    return std::nullopt;
  return high;
}

Indices IndexSpace::delinearize(const IndexExpr &offset,
                                ArrayRef<int64_t> shape) {
  // Remainders are spelt as differences of quotients, which cancel again in
  // any sum that puts the offset back together.
  Indices indices;
  IndexExpr outer;
  int64_t stride = llvm::product_of(shape);
  for (int64_t extent : shape) {
    stride /= extent;
    IndexExpr prefix = extent == 1 ? outer : floorDiv(offset, stride);
    indices.push_back(prefix - outer * extent);
    outer = prefix;
  }
  return indices;
}

IndexExpr IndexSpace::evaluate(AffineExpr expr, ArrayRef<IndexExpr> dims) {
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return dims[dim.getPosition()];
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return constant.getValue();
  auto binary = cast<AffineBinaryOpExpr>(expr);
  IndexExpr lhs = evaluate(binary.getLHS(), dims);
  IndexExpr rhs = evaluate(binary.getRHS(), dims);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return lhs + rhs;
  case AffineExprKind::Mul:
    return lhs * rhs.constant;
  case AffineExprKind::Mod:
    return lhs - floorDiv(lhs, rhs.constant) * rhs.constant;
  case AffineExprKind::CeilDiv:
    return floorDiv(lhs + rhs - 1, rhs.constant);
  default:
    return floorDiv(lhs, rhs.constant);
  }
}

Indices IndexSpace::apply(AffineMap map, ArrayRef<IndexExpr> dims) {
  Indices results;
  for (AffineExpr expr : map.getResults())
    results.push_back(evaluate(expr, dims));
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

std::optional<int64_t> IndexSpace::getStride(const IndexExpr &expr,
                                             IndexVariable loop) const {
  for (IndexVariable variable : llvm::make_first_range(expr.terms))
    if (variable != loop && llvm::is_contained(getLoops(variable), loop))
      return std::nullopt;
  return expr.getCoefficient(loop);
}

} // namespace mps
