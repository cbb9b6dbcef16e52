#ifndef MPS_LOWERING_JIT_JITCONTEXT_H
#define MPS_LOWERING_JIT_JITCONTEXT_H

#include "lowering/Driver/Compiler.h"
#include "lowering/Jit/DiskCache.h"
#include "lowering/Jit/Specialization.h"
#include "runtime/Core/Pool.h"

namespace mps {

/// What engines can share, whatever their options.
struct JitStore {
  /// Forgets what no specialisation holds any more.
  void prune();

  Pool<Workspace> workspaces;

  /// Guards the rest, each JitContext, the functions' tables and the MLIR
  /// context.
  std::mutex mutex;
  SetupTimes times;
  KernelLoader kernels;
  PreparedPool prepared;
};

/// What all the functions of one engine share.
struct JitContext {
  JitContext(mlir::MLIRContext *context, Target target, EngineOptions options);

  const EngineOptions options;
  const std::shared_ptr<JitStore> store;
  Compiler compiler;
  std::optional<DiskCache> diskCache;
};

} // namespace mps

#endif // MPS_LOWERING_JIT_JITCONTEXT_H
