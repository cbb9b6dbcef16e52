// Traces the steps of a schedule back to the model's ops, for a profile.

#ifndef MPS_LOWERING_DRIVER_STEPLABELS_H
#define MPS_LOWERING_DRIVER_STEPLABELS_H

#include "lowering/Driver/Profile.h"
#include "mlir/IR/BuiltinOps.h"

namespace mps {

/// Puts each op's name in its location, which all the stages hand on.
void nameOpsInLocations(mlir::ModuleOp module);

/// One label for each step of @run, once the schedule stage has run. What only
/// a later stage knows is left out: the code, and a primitive's flop count.
std::vector<StepLabel> labelSteps(mlir::ModuleOp module);

} // namespace mps

#endif // MPS_LOWERING_DRIVER_STEPLABELS_H
