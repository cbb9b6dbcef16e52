// How the dialect's version and attributes are stored in bytecode.

#ifndef MPS_DIALECT_FORMATS_BYTECODE_DIALECTENCODING_H
#define MPS_DIALECT_FORMATS_BYTECODE_DIALECTENCODING_H

#include "dialect/Formats/Bytecode/Version.h"
#include "mlir/Bytecode/BytecodeImplementation.h"

namespace mps {

class MPSDialect;

/// The first varint of each attribute, as Apple numbers them.
enum class AttributeCode : uint8_t {
  BufferTensor = 0,
  PaddingStyle = 10,
  TensorDataLayout = 22,
};

/// A Version in the form that MLIR's reader and writer pass around.
struct EncodedVersion : mlir::DialectVersion {
  explicit EncodedVersion(Version version) : version(version) {}
  Version version;
};

/// Reads three varints, as all of Apple's dialects store their version.
std::unique_ptr<mlir::DialectVersion>
readEncodedVersion(mlir::DialectBytecodeReader &reader);

void addBytecodeEncoding(MPSDialect &dialect);

} // namespace mps

#endif // MPS_DIALECT_FORMATS_BYTECODE_DIALECTENCODING_H
