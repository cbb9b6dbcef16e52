// The bounded pass that comes before MLIR's reader, which trusts its input and
// stops at the first thing that it does not know.

#ifndef MPS_DIALECT_FORMATS_BYTECODE_SCAN_H
#define MPS_DIALECT_FORMATS_BYTECODE_SCAN_H

#include "dialect/Formats/Bytecode/Version.h"
#include "dialect/Formats/Survey/Survey.h"

namespace mps {

struct BytecodeHeader {
  std::string producer;
  std::optional<Version> dialectVersion;
  /// See Container::isGeneric.
  bool isGeneric = false;
};

/// Fails on a damaged file. Otherwise fills `survey`, whose checkSupported
/// must pass before MLIR's reader may see the file.
llvm::Expected<BytecodeHeader>
scanBytecode(llvm::StringRef file, mlir::MLIRContext *context, Survey &survey);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_BYTECODE_SCAN_H
