#include "dialect/Formats/Bytecode/Writer.h"

#include "dialect/Formats/Bytecode/DialectEncoding.h"
#include "dialect/IR/Dialect.h"
#include "dialect/Support/Errors.h"
#include "mlir/Bytecode/BytecodeWriter.h"

using namespace mlir;

namespace mps {

llvm::Error writeBytecode(Operation *root, raw_ostream &os,
                          const BytecodeOptions &options) {
  BytecodeWriterConfig config(options.producer);
  config.setDialectVersion<MPSDialect>(
      std::make_unique<EncodedVersion>(options.version));
  config.setElideResourceDataFlag(!options.holdsWeights);
  DiagnosticCollector diagnostics(root->getContext());
  if (failed(writeBytecodeToFile(root, os, config)))
    return diagnostics.takeError("the model cannot be written as bytecode");
  return llvm::Error::success();
}

} // namespace mps
