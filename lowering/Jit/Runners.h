#ifndef MPS_LOWERING_JIT_RUNNERS_H
#define MPS_LOWERING_JIT_RUNNERS_H

#include "lowering/Jit/JitContext.h"
#include "runtime/Core/Runnable.h"

namespace mps {

/// Runs any function, and compiles its parts when a run first needs them. The
/// function is left as it is, and must outlive the result. Throws as a run
/// does.
std::unique_ptr<Runnable> createRunner(mlir::FunctionOpInterface function,
                                       JitContext &context);

} // namespace mps

#endif // MPS_LOWERING_JIT_RUNNERS_H
