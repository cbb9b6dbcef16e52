// How reductions, scans and scatters fold an element into a running value.

#ifndef MPS_LOWERING_CONVERSION_COMBINERS_H
#define MPS_LOWERING_CONVERSION_COMBINERS_H

#include "dialect/IR/Dialect.h"
#include "lowering/Conversion/Scalar.h"

namespace mps {

/// Converts between two of the dialect's element types, as mps.cast does.
Scalar convertElement(Scalar x, mlir::Type from, mlir::Type to);

/// The error of an f32 sum grows with its length, so longer ones use f64.
inline constexpr int64_t maxF32Terms = 1024;

/// The type in which to add or multiply `count` elements of `type`, or fewer.
mlir::Type getAccumulatorType(mlir::Type type, const Extent &count);

/// Applies `mode` to two elements of `type`. A single NaN loses to a number
/// under min and max.
Scalar combine(ScatterMode mode, mlir::Type type, Scalar running, Scalar next);

/// The element of `type` nearest to `number`, as Linalg holds it.
mlir::TypedAttr getElementAttr(mlir::Type type, double number);

} // namespace mps

#endif // MPS_LOWERING_CONVERSION_COMBINERS_H
