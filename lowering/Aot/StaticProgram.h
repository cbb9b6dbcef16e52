// A whole function as one program, for argument shapes that are fixed.

#ifndef MPS_LOWERING_AOT_STATICPROGRAM_H
#define MPS_LOWERING_AOT_STATICPROGRAM_H

#include "lowering/Driver/Compiler.h"

#include <list>

namespace mps {

struct StaticProgram {
  Program program;
  /// These two are in the order of the indices that the program uses.
  std::vector<KernelCode> kernels;
  std::vector<std::span<const char>> weights;
  /// Those weights that do not lie in the model.
  std::list<std::string> madeWeights;
};

/// Control flow becomes jumps, and calls are inlined. What would need another
/// compilation at run time is unsupported: a shape that depends on data or
/// changes along the way, and recursion.
llvm::Expected<StaticProgram>
compileStatically(mlir::FunctionOpInterface function,
                  llvm::ArrayRef<TensorSpec> arguments, const Target &target,
                  bool isDeterministic);

} // namespace mps

#endif // MPS_LOWERING_AOT_STATICPROGRAM_H
