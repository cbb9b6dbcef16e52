// Turns a planned schedule into the runtime's data.

#ifndef MPS_LOWERING_DRIVER_EXPORTPROGRAM_H
#define MPS_LOWERING_DRIVER_EXPORTPROGRAM_H

#include "lowering/Driver/SizeEncoder.h"
#include "mlir/IR/BuiltinOps.h"
#include "runtime/Core/Program.h"

namespace mps {

struct ExportedProgram {
  /// All but the arguments and results, whose signedness is gone by now, and
  /// the kernels' task counts, which the next stage decides.
  Program program;
  /// In the order of the indices that the program uses.
  std::vector<mlir::TypedAttr> weights;
};

/// `module` must have left the schedule stage.
ExportedProgram exportProgram(mlir::ModuleOp module, SizeEncoder &sizes);

} // namespace mps

#endif // MPS_LOWERING_DRIVER_EXPORTPROGRAM_H
