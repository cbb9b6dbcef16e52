// A whole function, compiled before any run.

#ifndef MPS_LOWERING_AOT_STATICPROGRAM_H
#define MPS_LOWERING_AOT_STATICPROGRAM_H

#include "lowering/Driver/Compiler.h"
#include "runtime/Aot/Artifact.h"

#include <list>
#include <map>

namespace mps {

struct StaticProgram {
  LinkedCode code;
  std::vector<TensorSpec> results;
  /// By name.
  std::map<std::string, KernelCode> kernels;
  /// In the order of the indices that the code uses.
  std::vector<std::span<const char>> weights;
  /// Those weights that do not lie in the model.
  std::list<std::string> madeWeights;
};

/// Compiles each segment for the shapes that it can meet. An extent of an
/// argument or a result may be MPS_DYNAMIC. What would need another compilation
/// at run time is unsupported: a shape that depends on data, a rank that
/// changes along the way, and recursion.
llvm::Expected<StaticProgram>
compileStatically(mlir::FunctionOpInterface function,
                  llvm::ArrayRef<TensorSpec> arguments, const Target &target,
                  bool isDeterministic);

} // namespace mps

#endif // MPS_LOWERING_AOT_STATICPROGRAM_H
