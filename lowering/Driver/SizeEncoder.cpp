#include "lowering/Driver/SizeEncoder.h"

#include "dialect/IR/ShapeRules.h"
#include "lowering/Driver/Arguments.h"

namespace mps {

using Kind = SizeFormula::Kind;

static_assert(maxSymbolValue == SizeRules::maxSymbolValue);

int64_t SizeEncoder::add(Kind kind, int64_t lhs, int64_t rhs) {
  auto [entry, isNew] =
      indices.try_emplace({kind, lhs, rhs}, rules.formulas.size());
  if (isNew)
    rules.formulas.push_back({kind, lhs, rhs});
  return entry->second;
}

int64_t SizeEncoder::add(const Factor &factor) {
  if (factor.kind == Factor::Kind::Symbol)
    return add(Kind::Symbol, factor.symbol);
  int64_t lhs = add(factor.lhs), rhs = add(factor.rhs);
  if (factor.kind == Factor::Kind::Quotient)
    return add(Kind::Quotient, lhs, rhs);
  return add(factor.kind == Factor::Kind::Minimum ? Kind::Minimum
                                                  : Kind::Maximum,
             lhs, rhs);
}

int64_t SizeEncoder::add(const Extent &extent) {
  if (auto known = extentIndices.find(extent); known != extentIndices.end())
    return known->second;
  int64_t sum = add(Kind::Number, extent.getConstantPart());
  for (const Monomial &term : extent.getTerms()) {
    int64_t product = add(Kind::Number, term.coefficient);
    for (const Factor &factor : term.factors)
      product = add(Kind::Product, product, add(factor));
    sum = add(Kind::Sum, sum, product);
  }
  return extentIndices[extent] = sum;
}

int64_t SizeEncoder::encode(const Extent &extent) {
  // Only a program with symbols is searched for references.
  int64_t number = extent.getConstantPart();
  if (extent.isConstant() &&
      (rules.symbols.empty() || !SizeRules::isReference(number)))
    return number;
  return SizeRules::firstReference + add(extent);
}

std::vector<int64_t> SizeEncoder::encode(const Extents &extents) {
  std::vector<int64_t> numbers;
  for (const Extent &extent : extents)
    numbers.push_back(encode(extent));
  return numbers;
}

TensorSpec SizeEncoder::encode(mlir::Type type) {
  return {getTensorSpec(type).type, encode(extentsOf(type))};
}

static SizeCondition::Kind translate(Assumption::Kind kind) {
  using enum SizeCondition::Kind;
  if (kind == Assumption::Kind::Equal)
    return Equal;
  if (kind == Assumption::Kind::Unequal)
    return Unequal;
  return kind == Assumption::Kind::AtMost ? AtMost : Broadcastable;
}

void SizeEncoder::addCondition(const Assumption &assumption) {
  rules.conditions.push_back({translate(assumption.kind),
                              static_cast<size_t>(add(assumption.lhs)),
                              static_cast<size_t>(add(assumption.rhs)),
                              assumption.isRequired, assumption.origin});
}

} // namespace mps
