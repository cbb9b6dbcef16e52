#ifndef MPS_LOWERING_JIT_JITFUNCTION_H
#define MPS_LOWERING_JIT_JITFUNCTION_H

#include "lowering/Jit/CompiledModel.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringMap.h"

namespace mps {

/// What all the functions of one engine share.
struct JitContext {
  EngineOptions options;
  SetupTimes times;
};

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
  llvm::Expected<CompiledModel *>
  specialize(llvm::ArrayRef<Tensor *> arguments);
  void bindArguments(mlir::FunctionOpInterface copy,
                     llvm::ArrayRef<Tensor *> arguments);
  void report(llvm::StringRef activity) const;

  mlir::FunctionOpInterface function;
  JitContext &context;
  /// Those whose values, not only shapes, decide a shape or an axis.
  llvm::BitVector shapeArguments;
  llvm::StringMap<std::unique_ptr<CompiledModel>> specializations;
  /// Kept between runs, so that a lookup allocates nothing.
  std::string key;
};

} // namespace mps

#endif // MPS_LOWERING_JIT_JITFUNCTION_H
