// Giving a verified graph the form in which Apple's tools store one.

#ifndef MPS_DIALECT_FORMATS_PORTABLEFORM_H
#define MPS_DIALECT_FORMATS_PORTABLEFORM_H

#include "mlir/IR/Operation.h"
#include "mlir/IR/OwningOpRef.h"

namespace mps {

/// A copy of `root` under mps.module, mps.func and mps.return, whose resources
/// are all #mps.buffer_tensor.
mlir::OwningOpRef<mlir::Operation *> makePortableCopy(mlir::Operation *root);

/// Turns large inline float constants into keyed weights.
void outlineLargeConstants(mlir::Operation *root);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_PORTABLEFORM_H
