// The dialect is closed, so most ops' encodings are guesses. A guess matters
// only in bytecode that Apple's tools wrote: text names its attributes, and our
// own bytecode agrees with our guesses.

#ifndef MPS_DIALECT_MODEL_GUESSES_H
#define MPS_DIALECT_MODEL_GUESSES_H

#include "dialect/Formats/Summary.h"

namespace mps {

/// Fills `opLevels` and `guessedOps` from the other facts of `summary`.
void labelOps(ModelSummary &summary, mlir::MLIRContext *context);

/// A sentence that names the guessed ops.
std::string describeGuesses(const ModelSummary &summary);

/// Where ops were guessed, a file that fails to read or verify more likely
/// shows a wrong guess than damage, and so is unsupported.
llvm::Error blameGuesses(llvm::Error error, const ModelSummary &summary);

} // namespace mps

#endif // MPS_DIALECT_MODEL_GUESSES_H
