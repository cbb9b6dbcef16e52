// What is known to differ between versions of the dialect, which is little.

#ifndef MPS_DIALECT_FORMATS_VERSIONING_H
#define MPS_DIALECT_FORMATS_VERSIONING_H

#include "dialect/Formats/Bytecode/Version.h"
#include "mlir/IR/Operation.h"
#include "llvm/Support/Error.h"

namespace mps {

/// The newest version that a system such as "macos26" reads.
llvm::Expected<Version> getVersionForSystem(llvm::StringRef name);

/// Makes a graph that was written for `version` one of the newest version.
mlir::LogicalResult upgradeGraph(mlir::Operation *root, Version version);

/// Makes a graph one of `version`, or names each op that prevents it in an
/// UnsupportedError.
llvm::Error downgradeGraph(mlir::Operation *root, Version version);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_VERSIONING_H
