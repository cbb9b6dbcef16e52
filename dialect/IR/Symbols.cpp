#include "dialect/IR/Symbols.h"

#include "dialect/Support/Errors.h"
#include "mlir/IR/Operation.h"

using namespace mlir;

namespace mps {

using Kind = Assumption::Kind;

static thread_local SymbolScope *currentScope = nullptr;

SymbolScope::SymbolScope() : outer(std::exchange(currentScope, this)) {}

SymbolScope::~SymbolScope() { currentScope = outer; }

SymbolScope *SymbolScope::getCurrent() { return currentScope; }

/// No file can hold a symbol, so only a fault of the compiler fails here.
static SymbolScope &getScope() {
  if (!currentScope)
    llvm::reportFatalInternalError("a symbol was asked about out of its scope");
  return *currentScope;
}

Extent SymbolScope::addSymbol(int64_t example) {
  examples.push_back(example);
  return Extent::ofSymbol(examples.size() - 1);
}

void SymbolScope::setOrigin(Operation *op) {
  origin = {op->getName(), op->getLoc()};
}

std::string SymbolScope::describeOrigin() const {
  if (!origin)
    return "the model ";
  std::string place = describeLocation(origin->second);
  return (place.empty() ? "'" : place + ": '") +
         origin->first.getStringRef().str() + "' op ";
}

/// The answer, if the forms give it.
static std::optional<bool> prove(Kind kind, const Extent &a, const Extent &b) {
  auto isBelow = [](const Extent &x, const Extent &y) {
    if (x.isConstant() && y.isConstant())
      return x.getConstantPart() < y.getConstantPart();
    return x.isConstant() ? isProvablyAtMost(x, y - 1)
                          : isProvablyAtMost(x + 1, y);
  };
  if (a == b || (kind == Kind::Broadcastable && (a == 1 || b == 1)) ||
      (kind == Kind::AtMost && isProvablyAtMost(a, b)))
    return true;
  if (kind == Kind::Broadcastable)
    return a.isConstant() && b.isConstant() ? std::optional(false)
                                            : std::nullopt;
  if (isBelow(b, a) || (kind == Kind::Equal && isBelow(a, b)))
    return false;
  return std::nullopt;
}

bool SymbolScope::test(Kind kind, const Extent &lhs, const Extent &rhs,
                       bool isRequired) {
  Extent a = simplify(lhs), b = simplify(rhs);
  if (std::optional<bool> known = prove(kind, a, b))
    return *known;
  bool holds = *prove(kind, getExample(a), getExample(b));
  if (holds)
    assume({kind, a, b, isRequired});
  else if (isRequired && kind != Kind::AtMost)
    findBetterExamples(a - b);
  else if (!isRequired)
    assume(kind == Kind::Equal ? Assumption{Kind::Unequal, a, b}
                               : Assumption{Kind::AtMost, b + 1, a});
  return holds;
}

void SymbolScope::assume(Assumption assumption) {
  if (llvm::any_of(assumptions, [&](const Assumption &known) {
        return known.kind == assumption.kind && known.lhs == assumption.lhs &&
               known.rhs == assumption.rhs;
      }))
    return;
  assumption.origin = describeOrigin();
  if (assumption.kind == Kind::Equal)
    learnZero(assumption.lhs - assumption.rhs);
  assumptions.push_back(std::move(assumption));
}

int64_t SymbolScope::pin(const Extent &extent) {
  int64_t value = getExample(extent);
  if (!simplify(extent).isConstant() && pinningOrigin.empty())
    pinningOrigin = describeOrigin();
  test(Kind::Equal, extent, value, /*isRequired=*/false);
  return value;
}

int64_t Extent::pin() const { return getScope().pin(*this); }

static bool mentions(const Extent &extent, const Factor &wanted) {
  return llvm::any_of(extent.getTerms(), [&](const Monomial &term) {
    return llvm::any_of(term.factors, [&](const Factor &factor) {
      return factor == wanted || mentions(factor.lhs, wanted) ||
             mentions(factor.rhs, wanted);
    });
  });
}

/// Solves for the most intricate factor, or else the latest symbol. A solution
/// that might be negative would spoil the proofs that follow.
void SymbolScope::learnZero(const Extent &extent) {
  for (const Monomial &term : llvm::reverse(extent.getTerms())) {
    std::optional<Extent> solution =
        divideExactly(term.toExtent() - extent, term.coefficient);
    if (term.factors.size() == 1 && solution &&
        !mentions(*solution, term.factors.front()) &&
        isProvablyAtMost(0, *solution)) {
      replacements.emplace(term.factors.front(), *solution);
      return;
    }
  }
}

Extent SymbolScope::simplify(const Extent &extent) const {
  if (extent.isConstant() || replacements.empty())
    return extent;
  return extent.rewrite([&](const Factor &factor) -> std::optional<Extent> {
    auto known = replacements.find(factor);
    if (known == replacements.end())
      return std::nullopt;
    return simplify(known->second);
  });
}

void SymbolScope::findBetterExamples(const Extent &shouldBeZero) {
  for (const Monomial &term : llvm::reverse(shouldBeZero.getTerms())) {
    if (!betterExamples.empty() || term.factors.size() != 1 ||
        term.factors.front().kind != Factor::Kind::Symbol)
      continue;
    SmallVector<int64_t> changed = examples;
    int64_t &value = changed[term.factors.front().symbol];
    value = getExample(term.toExtent() - shouldBeZero) / term.coefficient;
    if (value < 1 || value > maxSymbolValue ||
        shouldBeZero.evaluate(changed) != 0)
      continue;
    for (unsigned symbol : llvm::seq<unsigned>(examples.size()))
      betterExamples.push_back(
          simplify(Extent::ofSymbol(symbol)).evaluate(changed));
  }
}

static bool test(Kind kind, const Extent &a, const Extent &b, bool isRequired) {
  if (a.isConstant() && b.isConstant())
    return *prove(kind, a, b);
  return getScope().test(kind, a, b, isRequired);
}

bool requireEqual(const Extent &a, const Extent &b) {
  return test(Kind::Equal, a, b, /*isRequired=*/true);
}

bool requireAtMost(const Extent &a, const Extent &b) {
  return test(Kind::AtMost, a, b, /*isRequired=*/true);
}

bool requireBroadcastable(const Extent &a, const Extent &b) {
  return test(Kind::Broadcastable, a, b, /*isRequired=*/true);
}

bool decideEqual(const Extent &a, const Extent &b) {
  return test(Kind::Equal, a, b, /*isRequired=*/false);
}

bool decideAtMost(const Extent &a, const Extent &b) {
  return test(Kind::AtMost, a, b, /*isRequired=*/false);
}

bool isStretched(const Extent &extent, const Extent &target) {
  if (extent == target || extent == 1)
    return extent != target;
  return getScope().getExample(extent) != getScope().getExample(target);
}

} // namespace mps
