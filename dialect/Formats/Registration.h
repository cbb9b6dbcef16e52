#ifndef MPS_DIALECT_FORMATS_REGISTRATION_H
#define MPS_DIALECT_FORMATS_REGISTRATION_H

#include "mlir/IR/DialectRegistry.h"

namespace mps {

/// Adds what a model can hold: the mps dialect with its bytecode, and func.
void registerMPSDialect(mlir::DialectRegistry &registry);

/// The part of those that MLIR itself has.
void registerUpstreamDialects(mlir::DialectRegistry &registry);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_REGISTRATION_H
