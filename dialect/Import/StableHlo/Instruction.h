// An op as its conversion sees it, and the table of conversions.

#ifndef MPS_DIALECT_IMPORT_STABLEHLO_INSTRUCTION_H
#define MPS_DIALECT_IMPORT_STABLEHLO_INSTRUCTION_H

#include "dialect/Import/StableHlo/Body.h"
#include "llvm/ADT/StringSet.h"

namespace mps::stablehlo {

struct Source;

/// It notes which attributes are asked for. Ignoring any other could change the
/// numbers, so checkAllRead refuses it.
class Instruction {
public:
  /// Tuples are spelled out in `operands`, and so in the results too.
  Instruction(const Scope &scope, mlir::Operation *op, Terms operands);

  Term input(size_t index) const;
  llvm::ArrayRef<Term> inputs(size_t first = 0) const;
  /// The elements of an input, if the shapes decide them.
  Shape getKnownInput(size_t index) const;

  /// As declared, and so in the file's context.
  llvm::ArrayRef<mlir::RankedTensorType> getResultTypes() const {
    return resultTypes;
  }
  llvm::ArrayRef<int64_t> getResultShape(size_t index = 0) const;
  /// Refuses a dynamic one.
  Shape getStaticResultShape(size_t index = 0) const;
  /// The type to compute it in, were it not quantised.
  mlir::Type getResultElement(size_t index = 0) const;

  // An attribute with no fallback is required.
  bool has(llvm::StringRef name) const { return !!attributes.get(name); }
  /// Null if absent.
  mlir::Attribute getAttribute(llvm::StringRef name);
  int64_t getInt(llvm::StringRef name, std::optional<int64_t> fallback = {});
  bool getFlag(llvm::StringRef name) { return getInt(name, 0) != 0; }
  float getFloat(llvm::StringRef name);
  /// The text of a string or a symbol, or the last word of an enum.
  llvm::StringRef getWord(llvm::StringRef name,
                          std::optional<llvm::StringRef> fallback = {});
  /// `count` integers, from `lowest` to 2^31. They are `fallback` if absent.
  Shape getInts(llvm::StringRef name, int64_t count, int64_t lowest,
                std::optional<int64_t> fallback = {});
  /// Distinct axes below `rank`.
  Shape getAxes(llvm::StringRef name, int64_t rank);
  /// The text of an attribute such as #stablehlo.dot<...>, within its brackets.
  llvm::StringRef getStruct(llvm::StringRef name);
  void checkAllRead() const;

  Body getRegion(unsigned index) const;
  Body getFunction(llvm::StringRef name) const;

  ImportBuilder &builder;
  Source &source;
  mlir::Operation *const op;

private:
  const Scope &scope;
  Terms operands;
  llvm::SmallVector<mlir::RankedTensorType> resultTypes;
  mlir::DictionaryAttr attributes;
  llvm::StringSet<> readAttributes;
};

/// The numbers of `key = [1, 2]` or `key = 1` in a struct. None if absent.
Shape getField(llvm::StringRef text, llvm::StringRef key);
/// Rejects `axes` unless they are distinct and below `rank`.
Shape checkAxes(Shape axes, int64_t rank);

using Conversion = std::function<Terms(Instruction &)>;

enum class RuleKind : uint8_t {
  /// It sees floats for quantised operands, and its results are converted to
  /// their declared types.
  Computes,
  /// Likewise, on each element alone. It sees no type that only stores.
  Elementwise,
  /// It sees and gives elements as they are stored.
  Moves,
};

struct Rule {
  Conversion convert;
  RuleKind kind = RuleKind::Computes;
};

/// By the op's name, or for a custom call by "@" and its target.
using RuleTable = llvm::StringMap<Rule>;

void addChecks(RuleTable &table);
void addControlFlow(RuleTable &table);
void addConvolutions(RuleTable &table);
void addElementwise(RuleTable &table);
void addIndexing(RuleTable &table);
void addLinearAlgebra(RuleTable &table);
void addMovement(RuleTable &table);
void addRandom(RuleTable &table);
void addReductions(RuleTable &table);
void addSorting(RuleTable &table);
void addSpecialFunctions(RuleTable &table);
void addWindows(RuleTable &table);

} // namespace mps::stablehlo

#endif // MPS_DIALECT_IMPORT_STABLEHLO_INSTRUCTION_H
