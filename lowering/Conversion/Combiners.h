// How reductions, scans and scatters fold an element into a running value.

#ifndef MPS_LOWERING_CONVERSION_COMBINERS_H
#define MPS_LOWERING_CONVERSION_COMBINERS_H

#include "dialect/IR/Dialect.h"
#include "lowering/Conversion/Scalar.h"

namespace mps {

/// Converts between two of the dialect's element types, as mps.cast does.
Scalar convertElement(Scalar x, mlir::Type from, mlir::Type to);

/// The type in which to add or multiply `count` elements of `type`.
mlir::Type getAccumulatorType(mlir::Type type, int64_t count);

/// Applies `mode` to two elements of `type`. A single NaN loses to a number
/// under min and max.
Scalar combine(ScatterMode mode, mlir::Type type, Scalar running, Scalar next);

/// The element of `type` nearest to `number`, as Linalg holds it.
mlir::TypedAttr getElementAttr(mlir::Type type, double number);

} // namespace mps

#endif // MPS_LOWERING_CONVERSION_COMBINERS_H
