// The dialect and its attributes. Each op family has a header of its own.

#ifndef MPS_DIALECT_IR_DIALECT_H
#define MPS_DIALECT_IR_DIALECT_H

#include "dialect/IR/Weights.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Dialect.h"

#include "dialect/IR/Dialect.h.inc"
#include "dialect/IR/Enums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "dialect/IR/Attributes.h.inc"

namespace mps {

#define MPS_FAMILY(Name) void register##Name##Ops(MPSDialect &dialect);
#include "dialect/IR/Families.def"

bool isInt64Attr(mlir::Attribute attr);

/// The value of an integer of at most 64 bits. An unsigned one that does not
/// fit saturates, so that it cannot pass for a negative number.
int64_t getInt64(const llvm::APInt &value, mlir::Type type);
int64_t getInt64(mlir::IntegerAttr attr);
llvm::SmallVector<int64_t> getInt64s(mlir::DenseIntElementsAttr attr);

} // namespace mps

#endif // MPS_DIALECT_IR_DIALECT_H
