// The part of the scan that checks ops, regions and values.

#ifndef MPS_DIALECT_FORMATS_BYTECODE_SCANOPERATIONS_H
#define MPS_DIALECT_FORMATS_BYTECODE_SCANOPERATIONS_H

#include "dialect/Formats/Bytecode/EntryScanner.h"

namespace mps {

/// An op as the file has it. Values go by their numbers.
struct ScannedOp {
  llvm::StringRef name;
  llvm::SmallVector<size_t> operands = {};
  size_t firstResult = 0;
  llvm::SmallVector<mlir::Type> resultTypes = {};
  /// Those outside its record, as far as EntryScanner builds them.
  mlir::DictionaryAttr attributes = {};
  Cursor record = {};
};

using OpVisitor = llvm::function_ref<void(const ScannedOp &)>;

/// Throws DamageError. `visit` is given each op before its regions, and then
/// only the records of functions are held against our slots.
void scanOperations(const Container &container, EntryScanner &entries,
                    mlir::MLIRContext *context, Survey &survey,
                    OpVisitor visit = {});

} // namespace mps

#endif // MPS_DIALECT_FORMATS_BYTECODE_SCANOPERATIONS_H
