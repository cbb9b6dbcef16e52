#ifndef MPS_LOWERING_DRIVER_EXPORTFLOW_H
#define MPS_LOWERING_DRIVER_EXPORTFLOW_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "runtime/Core/Flow.h"

namespace mps {

struct ExportedFlow {
  Flow flow;
  /// In the order of the indices that the flow uses. They lie in `module`.
  std::vector<mlir::FunctionOpInterface> segments;
  mlir::OwningOpRef<mlir::ModuleOp> module;
};

/// Turns what leaves the flow stage into what the runtime walks.
ExportedFlow exportFlow(mlir::OwningOpRef<mlir::ModuleOp> module);

} // namespace mps

#endif // MPS_LOWERING_DRIVER_EXPORTFLOW_H
