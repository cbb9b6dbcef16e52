#ifndef MPS_LOWERING_JIT_COMPILEDMODEL_H
#define MPS_LOWERING_JIT_COMPILEDMODEL_H

#include "lowering/Engine.h"
#include "lowering/Jit/KernelLibrary.h"
#include "runtime/Executable.h"

namespace mps {

/// A graph, compiled for one set of argument shapes.
class CompiledModel {
public:
  /// Runs all the stages on `module`, whose one function has static arguments.
  llvm::Error compile(mlir::ModuleOp module, Precision precision);

  /// Packs the weights. This and `run` throw as Executable does.
  void prepare();

  void run(llvm::ArrayRef<Tensor *> arguments, std::vector<Tensor> &results);

private:
  llvm::Error addWeight(mlir::TypedAttr value);

  Program program;
  KernelLibrary library;
  std::vector<KernelFunction> kernels;
  std::vector<WeightData> weights;
  std::vector<std::vector<char>> unpackedBools;

  std::unique_ptr<Executable> executable;
  Workspace workspace;
  std::vector<std::byte *> argumentAddresses, resultAddresses;
};

} // namespace mps

#endif // MPS_LOWERING_JIT_COMPILEDMODEL_H
