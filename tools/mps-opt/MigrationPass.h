#ifndef MPS_TOOLS_MPS_OPT_MIGRATIONPASS_H
#define MPS_TOOLS_MPS_OPT_MIGRATIONPASS_H

#include "mlir/Pass/Pass.h"

namespace mps {

/// Does what loading a model does for a file of an earlier format revision, and
/// states today's in the result. `assumed` is for a module that states none.
std::unique_ptr<mlir::Pass>
createMigrationPass(std::optional<uint64_t> assumed);

} // namespace mps

#endif // MPS_TOOLS_MPS_OPT_MIGRATIONPASS_H
