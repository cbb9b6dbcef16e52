// The part of folding integers in which some are symbolic.

#ifndef MPS_DIALECT_BUILDER_FOLDFORMULAS_H
#define MPS_DIALECT_BUILDER_FOLDFORMULAS_H

#include "dialect/IR/ShapeRules.h"

namespace mps {

/// Whether a result of `op` reaches a shape or a slice's bound through ops that
/// fold. Only then is it worth narrowing the sizes that the code accepts.
bool decidesShape(mlir::Operation *op);

// These give nothing where the op is better left to the run.

/// One element of an elementwise op that folds.
std::optional<Extent> foldFormulas(mlir::Operation *op,
                                   const Extents &operands);

/// `formula` as an element of `type`, which is that of a result of `op`.
std::optional<Extent> fitFormula(mlir::Operation *op, const Extent &formula,
                                 mlir::Type type);

Extent multiplyFormulas(const Extent &a, const Extent &b);

} // namespace mps

#endif // MPS_DIALECT_BUILDER_FOLDFORMULAS_H
