#ifndef MPS_LOWERING_DRIVER_COMPILER_H
#define MPS_LOWERING_DRIVER_COMPILER_H

#include "lowering/Driver/Engine.h"
#include "lowering/Driver/ExportFlow.h"
#include "lowering/Driver/Fingerprint.h"
#include "lowering/Driver/HeldWeights.h"
#include "lowering/Driver/OpenSizes.h"
#include "lowering/Driver/Profile.h"
#include "lowering/Driver/Target.h"

namespace mps {

/// The arguments whose values, not only shapes, decide a shape or an axis.
llvm::BitVector findShapeArguments(mlir::FunctionOpInterface function);

/// Takes functions of one context through all the stages.
class Compiler {
public:
  /// Gives the code of a kernel that has been compiled before.
  using KernelFinder =
      std::function<std::optional<KernelCode>(llvm::StringRef name)>;

  Compiler(mlir::MLIRContext *context, Target target,
           const EngineOptions &options, KernelFinder findKernel);

  const Target &getTarget() const { return target; }

  /// Stands for the function and the options, in any process.
  std::string getFingerprint(mlir::FunctionOpInterface function);

  /// Takes copies of `entry` and of its callees through the flow stage. If
  /// `entry` is a segment as it stands, the flow has no routine.
  static llvm::Expected<ExportedFlow>
  compileFlow(mlir::FunctionOpInterface entry);

  /// Compiles a copy of a function that needs no segments. Of `arguments`, it
  /// reads only the elements of those that findShapeArguments names. With
  /// `open` they are only examples.
  llvm::Expected<CompiledForm>
  compile(mlir::FunctionOpInterface function, const HeldWeights &weights,
          llvm::ArrayRef<Tensor *> arguments, const OpenSizes *open,
          std::vector<StepLabel> *labels = nullptr);

private:
  llvm::Error addKernels(mlir::ModuleOp module, CompiledForm &form);

  Target target;
  Precision precision;
  bool isDeterministic;
  KernelFinder findKernel;
  Fingerprinter fingerprinter;
};

} // namespace mps

#endif // MPS_LOWERING_DRIVER_COMPILER_H
