#ifndef MPS_DIALECT_FORMATS_BYTECODE_WRITER_H
#define MPS_DIALECT_FORMATS_BYTECODE_WRITER_H

#include "dialect/Formats/Bytecode/Producer.h"
#include "mlir/IR/Operation.h"
#include "llvm/Support/Error.h"

namespace mps {

struct BytecodeOptions {
  std::string producer = getOwnProducer();
  Version version = newestVersion;
  /// If false, only the keys of the weights are written, as in a package.
  bool holdsWeights = true;
};

llvm::Error writeBytecode(mlir::Operation *root, llvm::raw_ostream &os,
                          const BytecodeOptions &options = {});

} // namespace mps

#endif // MPS_DIALECT_FORMATS_BYTECODE_WRITER_H
