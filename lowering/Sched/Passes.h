#ifndef MPS_LOWERING_SCHED_PASSES_H
#define MPS_LOWERING_SCHED_PASSES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mps {

/// On the module: the code must give the same bits on any CPU.
inline constexpr llvm::StringLiteral deterministicAttrName =
    "mps.deterministic";

#define GEN_PASS_DECL
#include "lowering/Sched/Passes.h.inc"

/// On a result of the entry function: the argument whose final state it is.
inline constexpr llvm::StringLiteral stateOfAttrName = "mps.state_of";

inline bool isDeterministic(mlir::Operation *op) {
  return op->getParentOfType<mlir::ModuleOp>()->hasAttr(deterministicAttrName);
}

} // namespace mps

#endif // MPS_LOWERING_SCHED_PASSES_H
