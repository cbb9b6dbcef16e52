#ifndef MPS_LOWERING_SCHEDULE_MASKEPILOGUE_H
#define MPS_LOWERING_SCHEDULE_MASKEPILOGUE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mps {

/// Whether the epilogue is as AttentionSpec::hasMask asks: it adds to its sums
/// or replaces them, and else only scales and rounds them.
bool mayMask(mlir::func::FuncOp epilogue);

} // namespace mps

#endif // MPS_LOWERING_SCHEDULE_MASKEPILOGUE_H
