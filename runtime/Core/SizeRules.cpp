#include "runtime/Core/SizeRules.h"

#include <algorithm>
#include <cstring>

namespace mps {

int64_t readInteger(const Tensor &tensor, size_t index) {
  ElementType type = tensor.getSpec().type;
  size_t width = getByteWidth(type), shift = 64 - 8 * width;
  uint64_t bits = 0;
  std::memcpy(&bits, tensor.data() + index * width, width);
  if (getFacts(type).kind == ElementKind::Signed)
    return static_cast<int64_t>(bits << shift) >> shift;
  return static_cast<int64_t>(std::min<uint64_t>(bits, INT64_MAX));
}

int64_t SymbolSource::read(std::span<Tensor *const> arguments) const {
  const Tensor &tensor = *arguments[argument];
  return isElement ? readInteger(tensor, position)
                   : tensor.getSpec().shape[position];
}

/// False on overflow.
static bool compute(SizeFormula::Kind kind, int64_t a, int64_t b,
                    int64_t &result) {
  using enum SizeFormula::Kind;
  if (kind == Sum)
    return !__builtin_add_overflow(a, b, &result);
  if (kind == Product)
    return !__builtin_mul_overflow(a, b, &result);
  if (kind == Quotient) {
    b = std::max<int64_t>(b, 1);
    result = a / b - (a % b < 0 ? 1 : 0);
  } else {
    result = kind == Minimum ? std::min(a, b) : std::max(a, b);
  }
  return true;
}

Sizes::Sizes(const SizeRules &rules, std::span<Tensor *const> arguments)
    : rules(rules), values(rules.formulas.size()), soundCount(values.size()) {
  for (size_t i = 0; i < values.size(); ++i) {
    auto [kind, lhs, rhs] = rules.formulas[i];
    bool isSound = true;
    if (kind == SizeFormula::Kind::Number) {
      values[i] = lhs;
    } else if (kind == SizeFormula::Kind::Symbol) {
      values[i] = rules.symbols[lhs].read(arguments);
      isSound = values[i] >= 0 && values[i] <= SizeRules::maxSymbolValue;
    } else {
      isSound = compute(kind, values[lhs], values[rhs], values[i]);
    }
    if (!isSound)
      soundCount = std::min(soundCount, i);
  }
}

/// What the condition asks of its values, or null if it holds.
static const char *findFault(SizeCondition::Kind kind, int64_t a, int64_t b) {
  using enum SizeCondition::Kind;
  if (kind == Equal)
    return a == b ? nullptr : "are equal";
  if (kind == Unequal)
    return a != b ? nullptr : "differ";
  if (kind == AtMost)
    return a <= b ? nullptr : "ascend";
  return a == b || a == 1 || b == 1 ? nullptr : "broadcast";
}

std::optional<Sizes::Misfit> Sizes::findMisfit() const {
  for (const SizeCondition &condition : rules.conditions) {
    if (std::max(condition.lhs, condition.rhs) >= soundCount)
      break;
    int64_t a = values[condition.lhs], b = values[condition.rhs];
    if (const char *fault = findFault(condition.kind, a, b))
      return Misfit{condition.origin +
                        (condition.isRequired ? "needs" : "was compiled for") +
                        " sizes that " + fault + ", but meets " +
                        std::to_string(a) + " and " + std::to_string(b),
                    !condition.isRequired};
  }
  if (soundCount < values.size())
    return Misfit{"the sizes are too large; the limit of an open extent is " +
                  std::to_string(SizeRules::maxSymbolValue)};
  return std::nullopt;
}

} // namespace mps
