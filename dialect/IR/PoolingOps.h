#ifndef MPS_DIALECT_IR_POOLINGOPS_H
#define MPS_DIALECT_IR_POOLINGOPS_H

#include "dialect/IR/Window.h"

namespace mps {

mlir::FailureOr<Window> getPoolingWindow(mlir::Operation *op,
                                         const Extents &input, bool ceilMode);

InferredTypes inferPooled(mlir::Operation *op, mlir::Value input,
                          bool ceilMode);

/// For an op whose operands are a gradient and the forward input.
InferredTypes inferPoolingGradient(mlir::Operation *op, bool ceilMode);

/// True if indices count the cells of the window, not those of the input.
inline bool isLocal(PoolingIndicesMode mode) {
  return mode >= PoolingIndicesMode::LOCAL_FLATTEN_1D;
}

/// How many of the last axes the indices are flattened over.
inline int64_t getFlattenedRank(PoolingIndicesMode mode) {
  return llvm::to_underlying(mode) - (isLocal(mode) ? 4 : 0);
}

} // namespace mps

#define GET_OP_CLASSES
#include "dialect/IR/PoolingOps.h.inc"

#endif // MPS_DIALECT_IR_POOLINGOPS_H
