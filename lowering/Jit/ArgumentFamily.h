#ifndef MPS_LOWERING_JIT_ARGUMENTFAMILY_H
#define MPS_LOWERING_JIT_ARGUMENTFAMILY_H

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "runtime/Core/SizeRules.h"

namespace mps {

/// How the arguments of a run divide for code that takes any size.
struct ArgumentFamily {
  /// `shapeArguments` is as findShapeArguments gives it. The arguments need
  /// not have been checked.
  static ArgumentFamily of(mlir::FunctionOpInterface function,
                           const llvm::BitVector &shapeArguments,
                           llvm::ArrayRef<Tensor *> arguments);

  /// The extents that the function does not fix, and the counts that decide a
  /// shape.
  std::vector<SymbolSource> symbols;
  /// All else that the code depends on.
  std::string key;
};

} // namespace mps

#endif // MPS_LOWERING_JIT_ARGUMENTFAMILY_H
