// The ring of polynomials. ExtentBounds.cpp has what needs an order.

#include "dialect/IR/Extent.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace llvm;

namespace mps {

static int64_t addWrapping(int64_t a, int64_t b) {
  return Extent::add(a, b).getConstantPart();
}

static int64_t multiplyWrapping(int64_t a, int64_t b) {
  return Extent::multiply(a, b).getConstantPart();
}

/// Higher degrees first. Multiplying keeps this order, as long division needs.
static std::strong_ordering compareFactors(const Monomial &a,
                                           const Monomial &b) {
  if (a.factors.size() != b.factors.size())
    return b.factors.size() <=> a.factors.size();
  return a.factors <=> b.factors;
}

Extent::Extent(std::vector<Monomial> given, int64_t constant)
    : constant(constant) {
  std::ranges::sort(given, [](const Monomial &a, const Monomial &b) {
    return compareFactors(a, b) < 0;
  });
  std::vector<Monomial> joined;
  for (Monomial &term : given) {
    if (!joined.empty() && joined.back().factors == term.factors)
      joined.back().coefficient =
          addWrapping(joined.back().coefficient, term.coefficient);
    else
      joined.push_back(std::move(term));
  }
  std::erase_if(joined,
                [](const Monomial &term) { return term.coefficient == 0; });
  if (!joined.empty())
    terms = std::make_shared<const std::vector<Monomial>>(std::move(joined));
}

Extent::Extent(Factor factor) : Extent({{1, {std::move(factor)}}}, 0) {}

Extent Extent::ofSymbol(unsigned index) {
  return Extent(Factor{.symbol = index});
}

ArrayRef<Monomial> Extent::getTerms() const {
  return terms ? ArrayRef(*terms) : ArrayRef<Monomial>();
}

Extent Extent::addForms(const Extent &a, const Extent &b) {
  Extent sum = a.terms ? a : b;
  if (a.terms && b.terms) {
    std::vector<Monomial> all = *a.terms;
    append_range(all, *b.terms);
    sum = Extent(std::move(all), 0);
  }
  sum.constant = addWrapping(a.constant, b.constant);
  return sum;
}

Extent Extent::multiplyForms(const Extent &a, const Extent &b) {
  if (a == 1 || b == 0)
    return b;
  if (b == 1 || a == 0)
    return a;
  std::vector<Monomial> all;
  for (auto [scaled, scale] : {std::pair(&a, b.constant), {&b, a.constant}})
    for (const Monomial &term :
         scale ? scaled->getTerms() : ArrayRef<Monomial>())
      all.push_back({multiplyWrapping(term.coefficient, scale), term.factors});
  for (const Monomial &x : a.getTerms()) {
    for (const Monomial &y : b.getTerms()) {
      all.push_back({multiplyWrapping(x.coefficient, y.coefficient)});
      std::ranges::merge(x.factors, y.factors,
                         std::back_inserter(all.back().factors));
    }
  }
  return {std::move(all), multiplyWrapping(a.constant, b.constant)};
}

std::strong_ordering Extent::compare(const Extent &a, const Extent &b) {
  if (a.constant != b.constant || a.terms == b.terms)
    return a.constant <=> b.constant;
  ArrayRef<Monomial> x = a.getTerms(), y = b.getTerms();
  return std::lexicographical_compare_three_way(
      x.begin(), x.end(), y.begin(), y.end(),
      [](const Monomial &p, const Monomial &q) {
        return p.coefficient != q.coefficient ? p.coefficient <=> q.coefficient
                                              : compareFactors(p, q);
      });
}

std::strong_ordering Factor::operator<=>(const Factor &other) const {
  if (auto order =
          std::tie(kind, symbol) <=> std::tie(other.kind, other.symbol);
      order != 0)
    return order;
  auto order = Extent::compare(lhs, other.lhs);
  return order != 0 ? order : Extent::compare(rhs, other.rhs);
}

Extent Factor::with(const Extent &newLhs, const Extent &newRhs) const {
  if (kind == Kind::Symbol)
    return Extent(*this);
  if (kind == Kind::Quotient)
    return floorDiv(newLhs, newRhs);
  return kind == Kind::Minimum ? minOf(newLhs, newRhs) : maxOf(newLhs, newRhs);
}

Extent Monomial::toExtent() const {
  Extent product = coefficient;
  for (const Factor &factor : factors)
    product *= Extent(factor);
  return product;
}

hash_code hash_value(const Extent &extent) {
  hash_code hash = llvm::hash_value(extent.getConstantPart());
  for (const Monomial &term : extent.getTerms())
    for (const Factor &factor : term.factors)
      hash = hash_combine(hash, term.coefficient, factor.kind, factor.symbol,
                          factor.lhs, factor.rhs);
  return hash;
}

Extent Extent::rewrite(
    function_ref<std::optional<Extent>(const Factor &)> replace) const {
  auto rewriteFactor = [&](const Factor &factor) -> std::optional<Extent> {
    if (std::optional<Extent> given = replace(factor))
      return given;
    Extent lhs = factor.lhs.rewrite(replace), rhs = factor.rhs.rewrite(replace);
    if (lhs == factor.lhs && rhs == factor.rhs)
      return std::nullopt;
    return factor.with(lhs, rhs).rewrite(replace);
  };
  Extent sum = *this;
  for (const Monomial &term : getTerms()) {
    auto replaced = map_to_vector(term.factors, rewriteFactor);
    if (all_of(replaced, std::logical_not()))
      continue;
    Extent product = term.coefficient;
    for (auto [factor, other] : zip(term.factors, replaced))
      product *= other ? *other : Extent(factor);
    sum += product - term.toExtent();
  }
  return sum;
}

int64_t Extent::evaluate(ArrayRef<int64_t> symbols) const {
  Extent sum = constant;
  for (const Monomial &term : getTerms()) {
    Extent product = term.coefficient;
    for (const Factor &factor : term.factors)
      product *= factor.kind == Factor::Kind::Symbol
                     ? Extent(symbols[factor.symbol])
                     : factor.with(factor.lhs.evaluate(symbols),
                                   factor.rhs.evaluate(symbols));
    sum += product;
  }
  return sum.constant;
}

static double estimateFactor(const Factor &factor) {
  // Strides of hundreds are ordinary in audio, and still leave many frames.
  constexpr double ordinarySize = 128, leastQuotient = 16;
  double lhs = factor.lhs.estimate(), rhs = factor.rhs.estimate();
  if (factor.kind == Factor::Kind::Symbol)
    return ordinarySize;
  if (factor.kind == Factor::Kind::Quotient)
    return std::max(std::floor(lhs / std::max(rhs, 1.0)), leastQuotient);
  return factor.kind == Factor::Kind::Minimum ? std::min(lhs, rhs)
                                              : std::max(lhs, rhs);
}

double Extent::estimate() const {
  auto sum = static_cast<double>(constant);
  for (const Monomial &term : getTerms()) {
    auto product = static_cast<double>(term.coefficient);
    for (const Factor &factor : term.factors)
      product *= estimateFactor(factor);
    sum += product;
  }
  return sum;
}

size_t Extent::getSize() const {
  size_t size = 0;
  for (const Monomial &term : getTerms())
    for (const Factor &factor : term.factors)
      size += 1 + factor.lhs.getSize() + factor.rhs.getSize();
  return size;
}

static std::string spell(const Factor &factor,
                         function_ref<std::string(unsigned)> nameSymbol) {
  if (factor.kind == Factor::Kind::Symbol)
    return nameSymbol ? nameSymbol(factor.symbol)
                      : "n" + std::to_string(factor.symbol);
  std::string name = factor.kind == Factor::Kind::Quotient  ? "floordiv("
                     : factor.kind == Factor::Kind::Minimum ? "min("
                                                            : "max(";
  return name + factor.lhs.str(nameSymbol) + ", " + factor.rhs.str(nameSymbol) +
         ")";
}

std::string Extent::str(function_ref<std::string(unsigned)> nameSymbol) const {
  std::string text;
  auto append = [&](int64_t coefficient, ArrayRef<Factor> factors) {
    if (!text.empty())
      text += coefficient < 0 ? " - " : " + ";
    else if (coefficient < 0)
      text += "-";
    SmallVector<std::string> parts;
    if (AbsoluteValue(coefficient) != 1 || factors.empty())
      parts.push_back(std::to_string(AbsoluteValue(coefficient)));
    for (const Factor &factor : factors)
      parts.push_back(spell(factor, nameSymbol));
    text += join(parts, " * ");
  };
  for (const Monomial &term : getTerms())
    append(term.coefficient, term.factors);
  if (constant != 0 || text.empty())
    append(constant, {});
  return text;
}

static Monomial getLeadingTerm(const Extent &extent) {
  return extent.isConstant() ? Monomial{extent.getConstantPart()}
                             : extent.getTerms().front();
}

std::pair<Extent, Extent> dividePolynomials(const Extent &dividend,
                                            const Extent &divisor) {
  if (divisor == -1)
    return {-dividend, 0};
  Monomial lead = getLeadingTerm(divisor);
  Extent quotient, remainder;
  for (Extent rest = dividend; rest != 0;) {
    Monomial term = getLeadingTerm(rest);
    if (lead.coefficient == 0 || term.coefficient == INT64_MIN ||
        term.coefficient % lead.coefficient != 0 ||
        !std::ranges::includes(term.factors, lead.factors)) {
      remainder += term.toExtent();
      rest = rest - term.toExtent();
      continue;
    }
    Monomial part{term.coefficient / lead.coefficient};
    std::ranges::set_difference(term.factors, lead.factors,
                                std::back_inserter(part.factors));
    quotient += part.toExtent();
    rest = rest - part.toExtent() * divisor;
  }
  return {quotient, remainder};
}

std::optional<Extent> divideExactly(const Extent &dividend,
                                    const Extent &divisor) {
  int64_t number = divisor.getConstantPart();
  if (dividend.isConstant() && divisor.isConstant() && number > 0)
    return dividend.getConstantPart() % number == 0
               ? std::optional<Extent>(dividend.getConstantPart() / number)
               : std::nullopt;
  auto [quotient, remainder] = dividePolynomials(dividend, divisor);
  return remainder == 0 ? std::optional(quotient) : std::nullopt;
}

int64_t getContent(const Extent &extent) {
  uint64_t content = AbsoluteValue(extent.getConstantPart());
  for (const Monomial &term : extent.getTerms())
    content = std::gcd(content, AbsoluteValue(term.coefficient));
  // Half of 2^63 divides it too.
  return static_cast<int64_t>(content > INT64_MAX ? content / 2 : content);
}

Extents Extents::pick(ArrayRef<int64_t> positions) const {
  Extents picked;
  for (int64_t position : positions)
    picked.push_back((*this)[position]);
  return picked;
}

bool Extents::isConstant() const {
  return all_of(*this, std::mem_fn(&Extent::isConstant));
}

Extent Extents::getProduct() const {
  return std::accumulate(begin(), end(), Extent(1), Extent::multiply);
}

Extents Extents::getStrides() const {
  Extents strides(size(), 1);
  for (size_t axis = size(); axis-- > 1;)
    strides[axis - 1] = strides[axis] * (*this)[axis];
  return strides;
}

SmallVector<int64_t> Extents::toNumbers() const { return {begin(), end()}; }

} // namespace mps
