#ifndef MPS_LOWERING_SCHEDULE_FUSIONPLAN_H
#define MPS_LOWERING_SCHEDULE_FUSIONPLAN_H

#include "mlir/IR/Block.h"
#include "llvm/ADT/DenseSet.h"

namespace mps {

/// The tensors of `block` that must exist in memory. Each other live one is
/// computed inside the kernels that read it.
llvm::DenseSet<mlir::Value> findMaterializedTensors(mlir::Block &block);

} // namespace mps

#endif // MPS_LOWERING_SCHEDULE_FUSIONPLAN_H
