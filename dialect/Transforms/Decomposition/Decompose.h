// Rewrites composite ops as simpler ones. The compiler does so for all that it
// can, and the reference for those that it does not evaluate directly.

#ifndef MPS_DIALECT_TRANSFORMS_DECOMPOSITION_DECOMPOSE_H
#define MPS_DIALECT_TRANSFORMS_DECOMPOSITION_DECOMPOSE_H

#include "dialect/Builder/Term.h"
#include "llvm/ADT/StringMap.h"

namespace mps {

class DecompositionBuilder : public GraphBuilder {
public:
  using GraphBuilder::GraphBuilder;

  /// An operand as it is, for moving elements or for indices.
  Term get(mlir::Value operand) { return {*this, operand}; }

  /// An operand to compute with: 16-bit floats become f32.
  Term widen(mlir::Value operand);
};

/// A decomposition may assume that its op is valid, that all shapes are static
/// and that some result has elements. What it returns is reshaped and rounded
/// to the op's result types, and may itself hold composites.
class DecompositionTable {
public:
  using Results = llvm::SmallVector<Term>;

  /// The table of all families.
  static const DecompositionTable &get();

  /// `rule` returns one Term or several.
  template <typename Op, typename Result>
  void add(Result (*rule)(DecompositionBuilder &, Op)) {
    rules[Op::getOperationName()] = [rule](DecompositionBuilder &builder,
                                           mlir::Operation *op) {
      return Results{rule(builder, llvm::cast<Op>(op))};
    };
  }

  bool isComposite(mlir::Operation *op) const {
    return rules.contains(op->getName().getStringRef());
  }

  /// Builds the replacements of a composite's results just before it.
  llvm::SmallVector<mlir::Value> expand(mlir::Operation *op) const;

private:
  llvm::StringMap<
      std::function<Results(DecompositionBuilder &, mlir::Operation *)>>
      rules;
};

} // namespace mps

#endif // MPS_DIALECT_TRANSFORMS_DECOMPOSITION_DECOMPOSE_H
