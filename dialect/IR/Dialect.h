// The dialect and its attributes. Each op family has a header of its own.

#ifndef MPS_DIALECT_IR_DIALECT_H
#define MPS_DIALECT_IR_DIALECT_H

#include "dialect/IR/Extent.h"
#include "dialect/IR/Weights.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Dialect.h"

#include "dialect/IR/Dialect.h.inc"
#include "dialect/IR/Enums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "dialect/IR/Attributes.h.inc"

namespace mps {

bool isInt64Attr(mlir::Attribute attr);
bool isDoubleAttr(mlir::Attribute attr);
bool isFlagSet(mlir::Attribute attr);

/// A ui32 where the value fits one, as in Apple's files, else an si64.
mlir::IntegerAttr getIntAttr(mlir::MLIRContext *context, int64_t value);

/// True for the element types of the dialect's tensors.
bool isDialectElement(mlir::Type type);

/// The bits of an element, counting both parts of a complex one.
unsigned getBitWidth(mlir::Type elementType);

/// The type of a complex number's parts. Any other type is its own.
mlir::Type getPartType(mlir::Type elementType);

/// The element type with f32 in place of f16 and bf16, inside complex too.
mlir::Type getWideType(mlir::Type elementType);

/// The value of an integer of at most 64 bits. An unsigned one that does not
/// fit saturates, so that it cannot pass for a negative number.
int64_t getInt64(const llvm::APInt &value, mlir::Type type);
int64_t getInt64(mlir::IntegerAttr attr);
llvm::SmallVector<int64_t> getInt64s(mlir::DenseIntElementsAttr attr);

} // namespace mps

#endif // MPS_DIALECT_IR_DIALECT_H
