#ifndef MPS_DIALECT_TRANSFORMS_UPSTREAMOPS_H
#define MPS_DIALECT_TRANSFORMS_UPSTREAMOPS_H

#include "mlir/IR/Operation.h"

namespace mps {

/// Rewrites func.call and scf.if, scf.while and scf.for as the dialect's own
/// control flow. The scalars that they need become tensors of rank 0, with si64
/// for index. It runs before verification.
mlir::LogicalResult rewriteUpstreamOps(mlir::Operation *root);

} // namespace mps

#endif // MPS_DIALECT_TRANSFORMS_UPSTREAMOPS_H
