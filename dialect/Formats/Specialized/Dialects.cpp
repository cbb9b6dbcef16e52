#include "dialect/Formats/Specialized/Dialects.h"

#include "dialect/Formats/Bytecode/DialectEncoding.h"
#include "dialect/Formats/Bytecode/UnregisteredRecords.h"

using namespace mlir;

namespace mps {
namespace {

struct VersionReader final : BytecodeDialectInterface {
  explicit VersionReader(Dialect *dialect)
      : BytecodeDialectInterface(dialect) {}

  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const override {
    return readEncodedVersion(reader);
  }
};

/// The reader refuses a version on a dialect that it does not know.
struct VersionedDialect : Dialect {
  VersionedDialect(StringRef name, MLIRContext *context, TypeID id)
      : Dialect(name, context, id) {
    allowUnknownOperations();
    addInterfaces<VersionReader>();
  }
};

struct MPSXDialect final : VersionedDialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(MPSXDialect)
  static StringRef getDialectNamespace() { return "mpsx"; }
  explicit MPSXDialect(MLIRContext *context)
      : VersionedDialect(getDialectNamespace(), context, resolveTypeID()) {}
};

struct SPIDialect final : VersionedDialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SPIDialect)
  static StringRef getDialectNamespace() { return "mps_spi"; }
  explicit SPIDialect(MLIRContext *context)
      : VersionedDialect(getDialectNamespace(), context, resolveTypeID()) {}
};

} // namespace

void registerSpecializedDialects(DialectRegistry &registry) {
  registry.insert<MPSXDialect, SPIDialect>();
  registry.addExtension(+[](MLIRContext *context, SPIDialect *) {
    addRecordReader("mps_spi.sdpa", context);
    addRecordReader("mps_spi.strided_array_view", context);
  });
}

} // namespace mps
