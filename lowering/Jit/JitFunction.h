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
  /// What runs one set of shapes: code, or else a flow of further functions.
  struct Entry {
    std::shared_ptr<Specialization> code;
    std::shared_ptr<Runnable> loops;
    /// On a clock that the context keeps.
    uint64_t lastUse = 0;
  };

  Entry specialize(llvm::StringRef key, llvm::ArrayRef<Tensor *> arguments);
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
  llvm::StringMap<Entry> specializations;
};

} // namespace mps

#endif // MPS_LOWERING_JIT_JITFUNCTION_H
