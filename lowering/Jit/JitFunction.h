#ifndef MPS_LOWERING_JIT_JITFUNCTION_H
#define MPS_LOWERING_JIT_JITFUNCTION_H

#include "lowering/Jit/ArgumentFamily.h"
#include "lowering/Jit/JitContext.h"
#include "runtime/Core/Runnable.h"
#include "llvm/ADT/BitVector.h"

namespace mps {

/// A function without control flow, whose shapes all follow from its
/// arguments. It is compiled for the first shapes that it meets, and for any
/// size once they change.
class JitFunction final : public Runnable {
public:
  /// The function is left as it is, and must outlive this.
  JitFunction(mlir::FunctionOpInterface function, JitContext &context);

  void run(std::span<Tensor *const> arguments,
           std::vector<Tensor> &results) override;

private:
  /// Code for one set of shapes.
  struct Entry {
    Specialization code;
    uint64_t lastUse = 0;
  };

  /// Arguments that differ only in what symbols can stand for.
  struct Family {
    /// Mostly one. Each makes assumptions that the others do not.
    std::vector<std::shared_ptr<LoadedForm>> forms;
    /// It has been compiled for one size.
    bool hasRun = false;
    /// That went well where compiling for any size had failed.
    bool isFixed = false;
  };

  Specialization specialize(llvm::StringRef key,
                            llvm::ArrayRef<Tensor *> arguments);
  Specialization compileFixed(llvm::StringRef key,
                              llvm::ArrayRef<Tensor *> arguments);
  std::optional<Specialization> findOpen(const Family &family,
                                         llvm::ArrayRef<Tensor *> arguments);
  std::optional<Specialization> compileOpen(Family &family,
                                            const ArgumentFamily &given,
                                            llvm::ArrayRef<Tensor *> arguments);
  std::optional<Specialization> bind(const std::shared_ptr<LoadedForm> &form,
                                     llvm::ArrayRef<Tensor *> arguments);
  std::shared_ptr<LoadedForm> load(CompiledForm form);
  llvm::Expected<CompiledForm> getForm(llvm::StringRef key,
                                       llvm::ArrayRef<Tensor *> arguments,
                                       const OpenSizes *open,
                                       std::vector<StepLabel> *labels);
  void evictStale();
  std::optional<Specialization> findReady(llvm::StringRef key);
  void report(llvm::StringRef activity) const;

  mlir::FunctionOpInterface function;
  JitContext &context;
  HeldWeights weights;
  llvm::BitVector shapeArguments;
  /// Empty until the disk cache needs it.
  std::string fingerprint;
  /// Guards the next three, and is never held for long, so that shapes that are
  /// known can run while others are compiled.
  std::mutex tableMutex;
  uint64_t useCount = 0;
  /// Bindings of the code for any size, while their binders keep them.
  llvm::StringMap<
      std::pair<std::shared_ptr<LoadedForm>, std::weak_ptr<const Executable>>>
      bindings;
  /// A run holds its own, so one may be evicted while it runs.
  llvm::StringMap<Entry> specializations;
  llvm::StringMap<Family> families;
};

} // namespace mps

#endif // MPS_LOWERING_JIT_JITFUNCTION_H
