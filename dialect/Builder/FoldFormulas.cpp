#include "dialect/Builder/FoldFormulas.h"

#include "dialect/Builder/FoldIntegers.h"
#include "dialect/IR/SliceOps.h"

using namespace mlir;

namespace mps {

bool decidesShape(Operation *op) {
  SetVector<Operation *> reached;
  reached.insert(op);
  for (size_t i = 0; i < reached.size(); ++i) {
    for (OpOperand &use : reached[i]->getUses()) {
      auto user = dyn_cast<GraphOp>(use.getOwner());
      if (!user)
        continue;
      if (llvm::is_contained(user.getShapeOperands(), use.get()) ||
          (isa<StridedSliceOp>(*user) && use.getOperandNumber() > 0))
        return true;
      if (canFold(user))
        reached.insert(user);
    }
  }
  return false;
}

/// With larger numbers, a formula's own could wrap.
static bool isModest(const Extent &x) {
  return llvm::isInt<32>(x.getConstantPart()) &&
         llvm::all_of(x.getTerms(), [](const Monomial &term) {
           return llvm::isInt<32>(term.coefficient);
         });
}

Extent multiplyFormulas(const Extent &a, const Extent &b) {
  if (isModest(a) && isModest(b))
    return a * b;
  return Extent::multiply(static_cast<int64_t>(a), static_cast<int64_t>(b));
}

namespace {

/// Answers what can be proved, and the rest only for an op that needs it.
struct Judge {
  using Answer = std::optional<bool>;

  Answer isAtMost(const Extent &a, const Extent &b) const {
    if (isProvablyAtMost(a, b))
      return true;
    if (isModest(b) && isProvablyAtMost(b + 1, a))
      return false;
    return decidesShape(op) ? Answer(decideAtMost(a, b)) : std::nullopt;
  }

  Answer isEqual(const Extent &a, const Extent &b) const {
    if (a == b)
      return true;
    if (isModest(a) && isModest(b) &&
        (isProvablyAtMost(a + 1, b) || isProvablyAtMost(b + 1, a)))
      return false;
    return decidesShape(op) ? Answer(decideEqual(a, b)) : std::nullopt;
  }

  /// Rounding toward zero.
  std::optional<Extent> divide(const Extent &a, const Extent &b) const {
    Answer isPositive = isAtMost(1, b), isUpward = isAtMost(0, a);
    if (!isPositive || !isUpward)
      return std::nullopt;
    if (!*isPositive && decideEqual(b, 0))
      return 0;
    Extent size = floorDiv(*isUpward ? a : -a, *isPositive ? b : -b);
    return *isPositive == *isUpward ? size : -size;
  }

  Operation *op;
};

} // namespace

static std::optional<Extent> toElement(Judge::Answer answer, bool isNegated) {
  if (!answer)
    return std::nullopt;
  return *answer != isNegated ? 1 : 0;
}

std::optional<Extent> foldFormulas(Operation *op, const Extents &operands) {
  StringRef name = op->getName().stripDialect();
  const Extent &x = operands.front(), &y = operands.back();
  Judge judge{op};
  // A large unsigned number would pass for a negative one.
  if (elementTypeOf(op->getOperand(0)).isUnsignedInteger(64) &&
      !(isProvablyAtMost(0, x) && isProvablyAtMost(0, y)))
    return std::nullopt;

  if (name == "identity" || name == "cast" || name == "broadcast_to")
    return x;
  if (name == "minimum" || name == "maximum")
    return name == "minimum" ? minOf(x, y) : maxOf(x, y);
  if (name == "equal" || name == "not_equal")
    return toElement(judge.isEqual(x, y), name == "not_equal");
  if (name == "less_equal" || name == "greater")
    return toElement(judge.isAtMost(x, y), name == "greater");
  if (name == "greater_equal" || name == "less")
    return toElement(judge.isAtMost(y, x), name == "less");
  if (name == "not")
    return toElement(judge.isEqual(x, 0), false);
  if (!isModest(x) || !isModest(y))
    return std::nullopt;

  if (name == "add" || name == "subtract")
    return name == "add" ? x + y : x - y;
  if (name == "negative")
    return -x;
  if (name == "multiply" || name == "square")
    return x * y;
  if (name != "divide" && name != "modulo")
    return std::nullopt;
  std::optional<Extent> quotient = judge.divide(x, y);
  if (!quotient || name == "divide")
    return quotient;
  return decideEqual(y, 0) ? Extent(0) : x - *quotient * y;
}

std::optional<Extent> fitFormula(Operation *op, const Extent &formula,
                                 Type type) {
  Judge judge{op};
  if (type.isInteger(1))
    return toElement(judge.isEqual(formula, 0), true);
  // The sizes that would wrap are too rare to be worth code of their own.
  unsigned bits = std::min(getBitWidth(type) - type.isSignedInteger(), 62U);
  int64_t highest = (int64_t{1} << bits) - 1;
  if (bits < 31 && !decidesShape(op))
    return std::nullopt;
  if (decideAtMost(type.isSignedInteger() ? -highest : 0, formula) &&
      decideAtMost(formula, highest))
    return formula;
  return std::nullopt;
}

} // namespace mps
