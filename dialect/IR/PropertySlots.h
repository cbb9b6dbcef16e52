// An op's attributes as a bytecode record: one varint for each slot.
//
// A slot is written "name" if it is required, "name?" if it is optional, and
// "?" if Apple's files have it but were never seen to fill it.

#ifndef MPS_DIALECT_IR_PROPERTYSLOTS_H
#define MPS_DIALECT_IR_PROPERTYSLOTS_H

#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/IR/OperationSupport.h"

namespace mps {

mlir::LogicalResult readPropertySlots(mlir::DialectBytecodeReader &reader,
                                      mlir::OperationName name,
                                      llvm::ArrayRef<llvm::StringLiteral> slots,
                                      mlir::OpaqueProperties properties);

void writePropertySlots(mlir::DialectBytecodeWriter &writer,
                        mlir::Operation *op,
                        llvm::ArrayRef<llvm::StringLiteral> slots);

} // namespace mps

#endif // MPS_DIALECT_IR_PROPERTYSLOTS_H
