#ifndef MPS_LOWERING_JIT_JITFUNCTION_H
#define MPS_LOWERING_JIT_JITFUNCTION_H

#include "lowering/Jit/JitContext.h"
#include "runtime/Core/Runnable.h"
#include "llvm/ADT/BitVector.h"

namespace mps {

/// A function without control flow, whose shapes all follow from its
/// arguments. It is compiled for each set of shapes that it meets.
class JitFunction final : public Runnable {
public:
  /// The function is left as it is, and must outlive this.
  JitFunction(mlir::FunctionOpInterface function, JitContext &context);

  void run(std::span<Tensor *const> arguments,
           std::vector<Tensor> &results) override;

private:
  std::shared_ptr<Specialization>
  specialize(llvm::StringRef key, llvm::ArrayRef<Tensor *> arguments);
  CompiledForm getForm(llvm::StringRef key, llvm::ArrayRef<Tensor *> arguments,
                       std::vector<StepLabel> &labels);
  void evictStale();
  void report(llvm::StringRef activity) const;

  mlir::FunctionOpInterface function;
  JitContext &context;
  HeldWeights weights;
  llvm::BitVector shapeArguments;
  /// Empty until the disk cache needs it.
  std::string fingerprint;
  /// A run holds its own, so one may be evicted while it runs.
  llvm::StringMap<std::shared_ptr<Specialization>> specializations;
};

} // namespace mps

#endif // MPS_LOWERING_JIT_JITFUNCTION_H
