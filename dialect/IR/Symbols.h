// What the compiler may assume of the symbols in extents.
//
// Each symbol has an example value. A question that the forms cannot answer is
// answered for the examples, and the answer becomes a condition of the compiled
// form. So that form is right for all the sizes that it accepts.

#ifndef MPS_DIALECT_IR_SYMBOLS_H
#define MPS_DIALECT_IR_SYMBOLS_H

#include "dialect/IR/Extent.h"
#include "mlir/IR/Location.h"
#include "mlir/IR/OperationSupport.h"

#include <map>

namespace mps {

/// A relation that the sizes of a run must satisfy.
struct Assumption {
  enum class Kind : uint8_t { Equal, Unequal, AtMost, Broadcastable };

  Kind kind;
  Extent lhs, rhs;
  /// Without it the graph is invalid. Otherwise other code could do without.
  bool isRequired = false;
  /// How a message about the op that made it begins.
  std::string origin;
};

/// While it lives, this thread may compile with symbols.
class SymbolScope {
public:
  SymbolScope();
  ~SymbolScope();
  SymbolScope(const SymbolScope &) = delete;
  SymbolScope &operator=(const SymbolScope &) = delete;

  /// Null outside any scope.
  static SymbolScope *getCurrent();

  /// `example` is its value in one run that the graph should take.
  Extent addSymbol(int64_t example);
  size_t getSymbolCount() const { return examples.size(); }
  int64_t getExample(const Extent &extent) const {
    return extent.evaluate(examples);
  }

  /// Later assumptions are put down to this op.
  void setOrigin(mlir::Operation *op);

  /// Whether the relation holds for the examples. What was found is assumed
  /// from here on, unless it is a requirement that failed.
  bool test(Assumption::Kind kind, const Extent &lhs, const Extent &rhs,
            bool isRequired);
  int64_t pin(const Extent &extent);

  /// Applies the equalities that have been assumed.
  Extent simplify(const Extent &extent) const;

  /// In order. Each is written in terms that the earlier ones justify.
  llvm::ArrayRef<Assumption> getAssumptions() const { return assumptions; }
  /// The origin of the first pin, or empty.
  llvm::StringRef getPinningOrigin() const { return pinningOrigin; }
  /// Examples that would have passed the equality that failed, or none.
  llvm::ArrayRef<int64_t> getBetterExamples() const { return betterExamples; }

private:
  void assume(Assumption assumption);
  void learnZero(const Extent &extent);
  void findBetterExamples(const Extent &shouldBeZero);
  std::string describeOrigin() const;

  SymbolScope *outer;
  llvm::SmallVector<int64_t> examples, betterExamples;
  std::vector<Assumption> assumptions;
  std::map<Factor, Extent> replacements;
  std::optional<std::pair<mlir::OperationName, mlir::Location>> origin;
  std::string pinningOrigin;
};

// On constants these are plain comparisons, and need no scope.

/// What a valid graph must satisfy.
bool requireEqual(const Extent &a, const Extent &b);
bool requireAtMost(const Extent &a, const Extent &b);
/// They are equal, or either is 1.
bool requireBroadcastable(const Extent &a, const Extent &b);

/// For a choice between two meanings. The code then suits only the runs that
/// would choose alike, so a formula that needs no choice is better.
bool decideEqual(const Extent &a, const Extent &b);
bool decideAtMost(const Extent &a, const Extent &b);

/// Whether an extent that a shape rule has broadcast to `target` is 1 and
/// repeated. That rule has assumed all that this needs.
bool isStretched(const Extent &extent, const Extent &target);

} // namespace mps

#endif // MPS_DIALECT_IR_SYMBOLS_H
