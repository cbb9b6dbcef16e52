// Other spellings of the names that are guesses. When a file shows Apple's own
// name for an op or an attribute, a row in Aliases.cpp makes it load.

#ifndef MPS_DIALECT_FORMATS_SURVEY_ALIASES_H
#define MPS_DIALECT_FORMATS_SURVEY_ALIASES_H

#include "mlir/IR/Operation.h"

namespace mps {

struct Alias {
  llvm::StringLiteral spelling;
  llvm::StringLiteral name;
};

llvm::ArrayRef<Alias> getOpAliases();

/// Our name for an op: `name` itself unless it is an alias.
llvm::StringRef resolveOpAlias(llvm::StringRef name);

/// Gives the ops in `block` and their attributes our names. True if anything
/// changed. `block` may belong to a context other than `known`, which has the
/// dialect loaded.
mlir::FailureOr<bool> applyAliases(mlir::Block &block,
                                   mlir::MLIRContext *known);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_SURVEY_ALIASES_H
