#ifndef MPS_LOWERING_JIT_STAGEDRUNNER_H
#define MPS_LOWERING_JIT_STAGEDRUNNER_H

#include "lowering/Jit/JitFunction.h"
#include "mlir/IR/SymbolTable.h"

namespace mps {

/// Runs a function that splitIntoSegments has cut up. It only steers: every
/// element is computed by a compiled segment.
class StagedRunner {
public:
  StagedRunner(mlir::FunctionOpInterface entry, JitContext &context);

  /// As JitFunction::run.
  llvm::Error run(llvm::ArrayRef<Tensor *> arguments,
                  std::vector<Tensor> &results);

  void resetVariables();

private:
  /// Only a variable's tensor is ever written to.
  using Values = llvm::SmallVector<std::shared_ptr<Tensor>>;

  struct Frame {
    llvm::DenseMap<mlir::Value, std::shared_ptr<Tensor>> values;
    unsigned callDepth = 0;
  };

  mlir::FailureOr<Values> runBlock(mlir::Block &block, const Values &arguments,
                                   Frame &frame);
  mlir::FailureOr<Values> runOp(mlir::Operation *op, const Values &operands,
                                Frame &frame);
  mlir::FailureOr<Values> runSegment(mlir::Operation *call,
                                     const Values &operands);
  mlir::FailureOr<Values> runWhile(mlir::Operation *op, Values carried,
                                   Frame &frame);
  mlir::FailureOr<Values> runFor(mlir::Operation *op, const Values &operands,
                                 Frame &frame);

  mlir::FunctionOpInterface entry;
  JitContext &context;
  /// Runs take turns, since they share the variables.
  std::mutex mutex;
  mlir::OwningOpRef<mlir::ModuleOp> module;
  mlir::SymbolTable symbols;
  llvm::DenseMap<mlir::Operation *, std::unique_ptr<JitFunction>> segments;
  llvm::DenseMap<mlir::Operation *, std::shared_ptr<Tensor>> persistent;
};

} // namespace mps

#endif // MPS_LOWERING_JIT_STAGEDRUNNER_H
