#include "lowering/Schedule/IndexSpace.h"

#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace mlir;

namespace mps {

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
  sum.constant += other.constant;
  for (auto [variable, coefficient] : other.terms) {
    sum.terms[variable] += coefficient;
    if (sum.terms[variable] == 0)
      sum.terms.erase(variable);
  }
  return sum;
}

IndexExpr IndexExpr::operator-(const IndexExpr &other) const {
  return *this + other * -1;
}

IndexExpr IndexExpr::operator*(int64_t factor) const {
  IndexExpr product(constant * factor);
  if (factor != 0)
    for (auto [variable, coefficient] : terms)
      product.terms[variable] = coefficient * factor;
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
      {0, extent - 1, loop, getRunCount(parent) * static_cast<double>(extent)});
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

std::pair<int64_t, int64_t> IndexSpace::getRange(const IndexExpr &expr) const {
  std::pair range(expr.constant, expr.constant);
  for (auto [variable, coefficient] : expr.terms) {
    int64_t a = coefficient * variables[variable].min;
    int64_t b = coefficient * variables[variable].max;
    range.first += std::min(a, b);
    range.second += std::max(a, b);
  }
  return range;
}

IndexExpr IndexSpace::addQuotient(const Quotient &quotient) {
  auto [entry, isNew] = quotients.try_emplace(quotient, variables.size());
  if (!isNew)
    return IndexExpr::of(entry->second);

  auto [min, max] = getRange(quotient.dividend);
  variables.push_back({min / quotient.divisor, max / quotient.divisor,
                       getInnermostLoop(quotient.dividend).value_or(0), 0,
                       quotient});
  for (auto [variable, coefficient] : quotient.dividend.terms) {
    int64_t inner = quotient.divisor / std::abs(coefficient);
    if (!getQuotient(variable) && quotient.divisor % coefficient == 0 &&
        inner < getExtent(variable) && getExtent(variable) % inner == 0)
      splits.push_back({variable, inner});
  }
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

IndexExpr IndexSpace::floorDiv(const IndexExpr &dividend, int64_t divisor) {
  IndexExpr whole;
  IndexExpr rest(dividend.constant);
  for (auto [variable, coefficient] : dividend.terms) {
    if (coefficient % divisor == 0)
      whole.terms[variable] = coefficient / divisor;
    else
      rest.terms[variable] = coefficient;
  }
  auto [min, max] = getRange(rest);
  whole.constant = llvm::divideFloorSigned(min, divisor);
  if (llvm::divideFloorSigned(max, divisor) == whole.constant)
    return whole;
  return whole + addQuotient({rest - whole.constant * divisor, divisor});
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
      innermost = std::max(innermost.value_or(0), variables[variable].loop);
  return innermost;
}

double IndexSpace::getRunCount(std::optional<IndexVariable> loop) const {
  return loop ? variables[*loop].runCount : 1;
}

std::optional<int64_t> IndexSpace::getStride(const IndexExpr &expr,
                                             IndexVariable loop) const {
  for (IndexVariable variable : llvm::make_first_range(expr.terms))
    if (const std::optional<Quotient> &quotient = getQuotient(variable))
      if (getStride(quotient->dividend, loop) != 0)
        return std::nullopt;
  return expr.getCoefficient(loop);
}

} // namespace mps
