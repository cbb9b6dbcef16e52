// The part of the scan that checks ops, regions and values.

#ifndef MPS_DIALECT_FORMATS_BYTECODE_SCANOPERATIONS_H
#define MPS_DIALECT_FORMATS_BYTECODE_SCANOPERATIONS_H

#include "dialect/Formats/Bytecode/EntryScanner.h"

namespace mps {

/// Throws DamageError.
void scanOperations(const Container &container, EntryScanner &entries,
                    mlir::MLIRContext *context, Survey &survey);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_BYTECODE_SCANOPERATIONS_H
