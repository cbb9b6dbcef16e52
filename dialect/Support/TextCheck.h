// Keeps from MLIR's parser the text on which it would crash or run away.

#ifndef MPS_DIALECT_SUPPORT_TEXTCHECK_H
#define MPS_DIALECT_SUPPORT_TEXTCHECK_H

#include "llvm/Support/Error.h"

namespace mps {

/// Includes `checkNesting`. Text that passes may still be invalid.
llvm::Error checkMlirText(llvm::StringRef text);

} // namespace mps

#endif // MPS_DIALECT_SUPPORT_TEXTCHECK_H
