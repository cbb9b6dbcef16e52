// Reverse-mode differentiation of the few ops that recurrent layers are made
// of.

#ifndef MPS_DIALECT_TRANSFORMS_DECOMPOSITION_BACKPROPAGATION_H
#define MPS_DIALECT_TRANSFORMS_DECOMPOSITION_BACKPROPAGATION_H

#include "dialect/Builder/Formulas.h"

namespace mps {

class Backpropagation {
public:
  /// Covers the ops that `builder` inserts from now on.
  explicit Backpropagation(GraphBuilder &builder);

  /// Adds to the gradient of a value.
  void accumulate(mlir::Value value, Term gradient);

  /// Carries the gradients back through the ops built so far.
  void run();

  /// Zeros if nothing reached the value.
  Term getGradient(mlir::Value value);

private:
  void propagate(mlir::Operation *op);

  GraphBuilder &builder;
  /// The op before the first one covered, if any.
  mlir::Operation *before;
  llvm::DenseMap<mlir::Value, Term> gradients;
};

} // namespace mps

#endif // MPS_DIALECT_TRANSFORMS_DECOMPOSITION_BACKPROPAGATION_H
