#ifndef MPS_DIALECT_BYTECODE_WRITER_H
#define MPS_DIALECT_BYTECODE_WRITER_H

#include "dialect/Bytecode/Version.h"
#include "mlir/IR/Operation.h"
#include "llvm/Support/Error.h"

namespace mps {

struct BytecodeOptions {
  /// Ours ends in the revision of our guesses at the format, so that a file
  /// can still be understood after one of them is corrected.
  std::string producer = "mps-cpu format 1";
  Version version = newestVersion;
  /// If false, only the keys of the weights are written, as in a package.
  bool holdsWeights = true;
};

llvm::Error writeBytecode(mlir::Operation *root, llvm::raw_ostream &os,
                          const BytecodeOptions &options = {});

} // namespace mps

#endif // MPS_DIALECT_BYTECODE_WRITER_H
