#ifndef MPS_LOWERING_SCHED_KERNELSYMBOLS_H
#define MPS_LOWERING_SCHED_KERNELSYMBOLS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mps::sched {

/// The symbols in the kernel's formulas, in ascending order.
llvm::SmallVector<int64_t> findSymbols(mlir::func::FuncOp kernel);

/// Numbers a kernel's symbols by their place in its last input. Layers that
/// differ only in whose sizes they read then have equal kernels.
void renumberSymbols(mlir::func::FuncOp kernel);

} // namespace mps::sched

#endif // MPS_LOWERING_SCHED_KERNELSYMBOLS_H
