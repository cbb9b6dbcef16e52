#ifndef MPS_LOWERING_JIT_JITFUNCTION_H
#define MPS_LOWERING_JIT_JITFUNCTION_H

#include "lowering/Jit/JitContext.h"
#include "llvm/ADT/BitVector.h"

namespace mps {

/// A function without control flow, whose shapes all follow from its
/// arguments. It is compiled for each set of shapes that it meets.
class JitFunction {
public:
  /// The function is left as it is, and must outlive this.
  JitFunction(mlir::FunctionOpInterface function, JitContext &context);

  /// As Engine::run, but throws as Executable does.
  llvm::Error run(llvm::ArrayRef<Tensor *> arguments,
                  std::vector<Tensor> &results);

private:
  llvm::Expected<std::shared_ptr<Specialization>>
  specialize(llvm::StringRef key, llvm::ArrayRef<Tensor *> arguments);
  llvm::Expected<CompiledForm> getForm(llvm::StringRef key,
                                       llvm::ArrayRef<Tensor *> arguments,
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
