#ifndef MPS_DIALECT_FORMATS_BYTECODE_UNREGISTEREDRECORDS_H
#define MPS_DIALECT_FORMATS_BYTECODE_UNREGISTEREDRECORDS_H

#include "mlir/IR/MLIRContext.h"
#include "llvm/ADT/StringRef.h"

namespace mps {

/// Lets MLIR's reader decode the record of a model op that is not registered,
/// by its slots in ModelOps.h, into a dictionary of properties. The op's
/// dialect must be loaded.
void addRecordReader(llvm::StringRef opName, mlir::MLIRContext *context);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_BYTECODE_UNREGISTEREDRECORDS_H
