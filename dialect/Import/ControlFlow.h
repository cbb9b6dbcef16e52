// Branches and loops, built from callbacks that convert their bodies.

#ifndef MPS_DIALECT_IMPORT_CONTROLFLOW_H
#define MPS_DIALECT_IMPORT_CONTROLFLOW_H

#include "dialect/Import/Tensor.h"

namespace mps::importer {

/// Builds only one branch if the condition is known.
Results buildIf(Tensor condition, llvm::function_ref<Results(bool)> branch);

struct Trip {
  /// Null to go on.
  Tensor condition;
  Results carried;
  /// Stacked over the trips, along a new first axis.
  Results scanned;
};

using LoopBody =
    llvm::function_ref<Trip(Tensor, Tensor, llvm::ArrayRef<Tensor>)>;

/// Runs `body` on a rank-0 index, the condition and the carried values. A null
/// `count` is no limit, and a null `condition` is true. Gives the carried
/// values, then the scanned ones.
Results buildLoop(Emitter &emitter, Tensor count, Tensor condition,
                  llvm::ArrayRef<Tensor> initial, LoopBody body);

} // namespace mps::importer

#endif // MPS_DIALECT_IMPORT_CONTROLFLOW_H
