// The names that a Core AI model gives to the ports of its MPSGraph delegate.

#ifndef MPS_DIALECT_FORMATS_PACKAGE_PORTNAMES_H
#define MPS_DIALECT_FORMATS_PACKAGE_PORTNAMES_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mps {

/// `file` is the model's `.mlirb`. Its encoding is inferred from three files,
/// so one that holds anything else leaves `function` as it is.
void addPortAliases(llvm::StringRef file, mlir::FunctionOpInterface function);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_PACKAGE_PORTNAMES_H
