// Reading a model from MLIR text.

#ifndef MPS_DIALECT_FORMATS_TEXT_H
#define MPS_DIALECT_FORMATS_TEXT_H

#include "dialect/Formats/Survey/Survey.h"

namespace mps {

/// The text of a file as MLIR's parser wants it: in UTF-8 with no byte-order
/// mark, and with today's spelling of modules and functions.
llvm::Expected<std::string> prepareText(llvm::StringRef content);

/// Parses into `block`, without verifying. `name` is for locations.
llvm::Error parseText(const std::string &text, llvm::StringRef name,
                      mlir::MLIRContext *context, mlir::Block &block);

/// Fills `survey` by parsing in `generic`, a context without the mps dialect.
/// With it, the parser would stop at the first unknown op or attribute, and
/// would drop unknown properties without a word. For that reason aliases are
/// resolved here too, which rewrites `text`.
llvm::Error surveyText(std::string &text, llvm::StringRef name,
                       mlir::MLIRContext *generic, mlir::MLIRContext *context,
                       Survey &survey);

/// The ops of `block` in generic form, with their locations.
std::string printGeneric(mlir::Block &block);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_TEXT_H
