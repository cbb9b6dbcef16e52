// Brings a graph that an earlier mps-cpu wrote to today's ops, with the results
// that it had then. docs/formats.md lists what changed in each revision.

#ifndef MPS_DIALECT_FORMATS_MIGRATION_H
#define MPS_DIALECT_FORMATS_MIGRATION_H

#include "mlir/IR/Operation.h"
#include "llvm/Support/Error.h"

namespace mps {

/// Revision 1 left no mark in text, so what it printed is known by its layout.
bool looksPrintedByRevisionOne(llvm::StringRef text);

/// Removes the revision that a text states on its module, and gives it.
llvm::Expected<std::optional<uint64_t>>
takeStatedRevision(mlir::Operation *root);
void stateRevision(mlir::Operation *root);

/// `root` must be verified. Gives the names of the ops whose meaning differs.
std::vector<std::string> migrateGraph(mlir::Operation *root, uint64_t revision);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_MIGRATION_H
