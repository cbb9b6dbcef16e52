// How the numbers in a program for any size follow from the arguments of a run.

#ifndef MPS_RUNTIME_CORE_SIZERULES_H
#define MPS_RUNTIME_CORE_SIZERULES_H

#include "runtime/Core/Archive.h"
#include "runtime/Core/ArenaLayout.h"
#include "runtime/Io/Tensor.h"

#include <optional>

namespace mps {

/// Where a run finds the value of a symbol.
struct SymbolSource {
  size_t argument = 0;
  /// An axis of that argument, or else one of its elements.
  size_t position = 0;
  bool isElement = false;

  int64_t read(std::span<Tensor *const> arguments) const;

  MPS_FIELDS(argument, position, isElement)
};

struct SizeFormula {
  enum class Kind : uint8_t {
    Number,
    Symbol,
    Sum,
    Product,
    Quotient,
    Minimum,
    Maximum
  };

  Kind kind = Kind::Number;
  /// The number, which symbol, or two earlier formulas.
  int64_t lhs = 0, rhs = 0;

  MPS_FIELDS(kind, lhs, rhs)
};

/// What the compiler assumed of two formulas.
struct SizeCondition {
  enum class Kind : uint8_t { Equal, Unequal, AtMost, Broadcastable };

  Kind kind = Kind::Equal;
  size_t lhs = 0, rhs = 0;
  /// Without it the graph is invalid. Otherwise other code could do without.
  bool isRequired = false;
  /// How a message about it begins.
  std::string origin;

  MPS_FIELDS(kind, lhs, rhs, isRequired, origin)
};

/// All is empty for a program with fixed shapes.
struct SizeRules {
  /// In a program, this plus an index stands for the value of that formula.
  static constexpr int64_t firstReference = INT64_MIN;
  static constexpr bool isReference(int64_t number) {
    return number < firstReference + (int64_t{1} << 32);
  }

  static constexpr int64_t maxSymbolValue = INT32_MAX;

  std::vector<SymbolSource> symbols;
  std::vector<SizeFormula> formulas;
  /// The first that fails is the one to blame.
  std::vector<SizeCondition> conditions;
  /// If there are any, the index of an address in the arena of `run` names the
  /// one that its offset counts from.
  std::vector<ArenaSlot> slots;

  MPS_FIELDS(symbols, formulas, conditions, slots)
};

/// The values that the formulas have for some arguments.
class Sizes {
public:
  struct Misfit {
    std::string reason;
    /// Other code could take these arguments.
    bool isValid = false;
  };

  /// The arguments must have the ranks that the rules were made for.
  Sizes(const SizeRules &rules, std::span<Tensor *const> arguments);

  /// Why the program cannot take the arguments, if it cannot.
  std::optional<Misfit> findMisfit() const;

  /// Replaces each reference in `value`.
  template <typename T>
  void fill(T &value) const {
    if constexpr (std::is_same_v<T, int64_t> || std::is_same_v<T, size_t>) {
      if (SizeRules::isReference(static_cast<int64_t>(value)))
        value = values[value - static_cast<T>(SizeRules::firstReference)];
    } else if constexpr (archive::Record<T>) {
      std::apply([&](auto &...fields) { (fill(fields), ...); },
                 value.getFields());
    } else if constexpr (requires { value.valueless_by_exception(); }) {
      std::visit([&](auto &held) { fill(held); }, value);
    } else if constexpr (std::ranges::range<T> &&
                         !std::is_same_v<T, std::string>) {
      for (auto &item : value)
        fill(item);
    }
  }

private:
  const SizeRules &rules;
  std::vector<int64_t> values;
  /// How many formulas came before the first that was out of range.
  size_t soundCount;
};

/// An element of a tensor of integers. One past int64_t gives the largest.
int64_t readInteger(const Tensor &tensor, size_t index);

} // namespace mps

#endif // MPS_RUNTIME_CORE_SIZERULES_H
