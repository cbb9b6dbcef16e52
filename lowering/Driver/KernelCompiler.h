// The last two stages and LLVM, on each kernel alone and on several at once.

#ifndef MPS_LOWERING_DRIVER_KERNELCOMPILER_H
#define MPS_LOWERING_DRIVER_KERNELCOMPILER_H

#include "lowering/Driver/CompiledForm.h"
#include "lowering/Driver/Target.h"
#include "mlir/IR/BuiltinOps.h"

namespace mps {

/// Whether the environment asks for the IR to be verified after each pass.
bool verifiesPasses();

struct KernelJob {
  /// Holds one kernel as the schedule stage left it, named as `code` is.
  mlir::OwningOpRef<mlir::ModuleOp> module;
  KernelCode *code;
};

/// Fills in each job's code. No other thread may use the context meanwhile.
llvm::Error compileKernels(llvm::MutableArrayRef<KernelJob> jobs,
                           const Target &target);

} // namespace mps

#endif // MPS_LOWERING_DRIVER_KERNELCOMPILER_H
