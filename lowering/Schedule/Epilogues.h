// What the passes share that have a primitive call a kernel.

#ifndef MPS_LOWERING_SCHEDULE_EPILOGUES_H
#define MPS_LOWERING_SCHEDULE_EPILOGUES_H

#include "dialect/IR/Extent.h"
#include "lowering/Sched/Ops.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace mps {

class EpilogueTable {
public:
  /// The names of its functions start with `prefix`.
  EpilogueTable(mlir::ModuleOp module, llvm::StringRef prefix)
      : module(module), symbols(module), prefix(prefix) {}

  /// The call's kernel as an epilogue of sums that have `columns` columns, and
  /// are its input `operand`. Null unless it reads each where it writes.
  mlir::FlatSymbolRefAttr get(sched::KernelCallOp call, int64_t operand,
                              const Extent &columns);

private:
  mlir::ModuleOp module;
  mlir::SymbolTable symbols;
  llvm::StringRef prefix;
  llvm::DenseMap<std::pair<mlir::Operation *, mlir::Attribute>,
                 mlir::FlatSymbolRefAttr>
      known;
};

/// False if an epilogue could not fill one vector.
bool mayFillVector(const Extent &columns);

/// The op whose whole result `input` is, if nothing else reads that.
mlir::Operation *findSoleSource(mlir::Value input);

/// Erases the views from `source`'s result to `input`, which is unused.
void eraseViews(mlir::Value input, mlir::Operation *source);

llvm::DenseSet<mlir::Value> findArgumentDependents(mlir::func::FuncOp function);

/// Calls `fuse` on each function that is no kernel, and then erases the kernels
/// that are no longer launched.
void fuseCalls(mlir::ModuleOp module,
               llvm::function_ref<void(mlir::func::FuncOp)> fuse);

} // namespace mps

#endif // MPS_LOWERING_SCHEDULE_EPILOGUES_H
