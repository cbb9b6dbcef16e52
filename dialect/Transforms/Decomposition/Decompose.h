// Rewrites composite ops as simpler ones. The compiler does so for all that it
// can, and the reference for those that it does not evaluate directly.

#ifndef MPS_DIALECT_TRANSFORMS_DECOMPOSITION_DECOMPOSE_H
#define MPS_DIALECT_TRANSFORMS_DECOMPOSITION_DECOMPOSE_H

#include "dialect/Builder/Formulas.h"
#include "llvm/ADT/StringMap.h"

namespace mps {

/// An optional operand of one element, as a rank-0 tensor of `type`.
inline Term getScalar(GraphBuilder &builder, mlir::Value operand,
                      double fallback, mlir::Type type) {
  return operand ? builder.get(operand).reshape({}).cast(type)
                 : builder.scalar(fallback, type);
}

/// A decomposition may assume that its op is valid, that all shapes are bound
/// and that some result has elements. What it returns is reshaped and rounded
/// to the op's result types, and may itself hold composites.
class DecompositionTable {
public:
  /// The table of all families.
  static const DecompositionTable &get();
  /// `rule` returns one Term or several.
  template <typename Op, typename Result>
  void add(Result (*rule)(GraphBuilder &, Op)) {
    rules[Op::getOperationName()] = [rule](GraphBuilder &builder,
                                           mlir::Operation *op) {
      return Terms{rule(builder, llvm::cast<Op>(op))};
    };
  }

  bool isComposite(mlir::Operation *op) const {
    return rules.contains(op->getName().getStringRef());
  }

  /// Builds the replacements of a composite's results just before it. This
  /// fails where they would pass a limit of the dialect.
  mlir::FailureOr<llvm::SmallVector<mlir::Value>>
  expand(mlir::Operation *op) const;

private:
  llvm::StringMap<std::function<Terms(GraphBuilder &, mlir::Operation *)>>
      rules;
};

} // namespace mps

#endif // MPS_DIALECT_TRANSFORMS_DECOMPOSITION_DECOMPOSE_H
