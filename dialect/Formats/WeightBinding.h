#ifndef MPS_DIALECT_FORMATS_WEIGHTBINDING_H
#define MPS_DIALECT_FORMATS_WEIGHTBINDING_H

#include "mlir/IR/BuiltinAttributeInterfaces.h"
#include "mlir/IR/Operation.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mps {

/// The value of a constant, or the first value of a variable. Null for any
/// other op.
mlir::TypedAttr getHeldValue(mlir::Operation *op);

/// Gives every keyed constant its bytes, and checks their size against its
/// type. Those that `graphFile` did not hold come from the resources.bin
/// beside it.
llvm::Error bindWeights(mlir::Operation *root,
                        const llvm::MemoryBuffer &graphFile);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_WEIGHTBINDING_H
