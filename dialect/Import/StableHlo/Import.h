// Reads StableHLO in MLIR's generic text form, without its dialect.

#ifndef MPS_DIALECT_IMPORT_STABLEHLO_IMPORT_H
#define MPS_DIALECT_IMPORT_STABLEHLO_IMPORT_H

#include "dialect/Formats/Summary.h"
#include "mlir/IR/OwningOpRef.h"

namespace mps::stablehlo {

/// Whether MLIR text names an op of StableHLO or CHLO, in any syntax.
bool isProgram(llvm::StringRef text);

/// For a binary file that could not be read: `error`, or advice in its place if
/// the file holds StableHLO.
llvm::Error explainBinary(llvm::StringRef content, llvm::Error error);

/// `text` is from prepareText, and `name` is for locations.
llvm::Expected<mlir::OwningOpRef<mlir::Operation *>>
importProgram(const std::string &text, llvm::StringRef name,
              mlir::MLIRContext *context, ModelSummary &summary);

} // namespace mps::stablehlo

#endif // MPS_DIALECT_IMPORT_STABLEHLO_IMPORT_H
