#ifndef MPS_DIALECT_FORMATS_SPECIALIZED_DIALECTS_H
#define MPS_DIALECT_FORMATS_SPECIALIZED_DIALECTS_H

#include "mlir/IR/DialectRegistry.h"

namespace mps {

/// Adds as much of mpsx and mps_spi as MLIR's reader needs. Their ops stay
/// unregistered, since none outlives loading.
void registerSpecializedDialects(mlir::DialectRegistry &registry);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_SPECIALIZED_DIALECTS_H
