#ifndef MPS_LOWERING_JIT_DEFERREDRUNNER_H
#define MPS_LOWERING_JIT_DEFERREDRUNNER_H

#include "dialect/Model/Deferral.h"
#include "lowering/Jit/StagedRunner.h"

#include <list>
#include <variant>

namespace mps {

/// Runs a deferred function, by converting it for each set of shapes that it
/// meets. The conversions share kernels and packed weights.
class DeferredRunner {
public:
  DeferredRunner(mlir::FunctionOpInterface function, JitContext &context)
      : function(function), context(context) {}

  /// As JitFunction::run.
  llvm::Error run(llvm::ArrayRef<Tensor *> arguments,
                  std::vector<Tensor> &results);

private:
  using Shapes = llvm::SmallVector<llvm::SmallVector<int64_t>>;
  using Runner = std::variant<JitFunction, StagedRunner>;

  struct Conversion {
    Shapes shapes;
    BoundFunction bound;
    std::unique_ptr<Runner> runner;
  };

  /// Brings the conversion for these shapes to the front of the list.
  llvm::Error choose(Shapes shapes);

  mlir::FunctionOpInterface function;
  JitContext &context;
  /// Runs take turns, since converting uses the MLIR context.
  std::mutex mutex;
  std::list<Conversion> conversions;
};

} // namespace mps

#endif // MPS_LOWERING_JIT_DEFERREDRUNNER_H
