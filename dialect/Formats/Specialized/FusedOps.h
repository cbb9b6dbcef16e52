// Apple's fused ops, spelled with plain ones that compute in f32 and round
// once. The roles of their operands are inferred from the portable graphs
// beside them.

#ifndef MPS_DIALECT_FORMATS_SPECIALIZED_FUSEDOPS_H
#define MPS_DIALECT_FORMATS_SPECIALIZED_FUSEDOPS_H

#include "mlir/IR/Operation.h"

namespace mps {

/// mps_spi.rms_norm(x, epsilon, axes) is x / sqrt(mean(x * x) + epsilon).
mlir::FailureOr<mlir::Value> expandRmsNorm(mlir::Operation *op);

/// mps_spi.sdpa(q, k, v, mask?, scale) is softmax(q k' * scale + mask) v.
mlir::FailureOr<mlir::Value> expandAttention(mlir::Operation *op);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_SPECIALIZED_FUSEDOPS_H
