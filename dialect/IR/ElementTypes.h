// The one bridge between MLIR's element types and those of buffers.

#ifndef MPS_DIALECT_IR_ELEMENTTYPES_H
#define MPS_DIALECT_IR_ELEMENTTYPES_H

#include "kernels/Base/ElementType.h"
#include "mlir/IR/Types.h"

namespace mps {

/// Takes an element type, or a tensor of them. Throws std::runtime_error, with
/// its name, for one that the dialect lacks.
ElementType toElementType(mlir::Type type);

/// Null for ElementType::Opaque.
mlir::Type toMlirType(ElementType type, mlir::MLIRContext *context);

} // namespace mps

#endif // MPS_DIALECT_IR_ELEMENTTYPES_H
