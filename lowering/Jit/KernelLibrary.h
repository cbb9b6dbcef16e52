#ifndef MPS_LOWERING_JIT_KERNELLIBRARY_H
#define MPS_LOWERING_JIT_KERNELLIBRARY_H

#include "mlir/IR/BuiltinOps.h"
#include "runtime/Program.h"
#include "llvm/Support/Error.h"

namespace mlir {
class ExecutionEngine;
} // namespace mlir

namespace mps {

/// Kernels as machine code for this CPU, which lives as long as this does.
class KernelLibrary {
public:
  KernelLibrary();
  ~KernelLibrary();

  /// Compiles a module of the LLVM dialect, and finds the named kernels.
  llvm::Expected<std::vector<KernelFunction>>
  compile(mlir::ModuleOp module, llvm::ArrayRef<std::string> names);

private:
  std::unique_ptr<mlir::ExecutionEngine> engine;
};

} // namespace mps

#endif // MPS_LOWERING_JIT_KERNELLIBRARY_H
