#include "dialect/Formats/Bytecode/DialectEncoding.h"

#include "dialect/Formats/Bytecode/UnregisteredRecords.h"
#include "dialect/Formats/Survey/Aliases.h"
#include "dialect/IR/Dialect.h"
#include "dialect/Support/Errors.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace mps {

static InFlightDiagnostic emitUnsupported(DialectBytecodeReader &reader) {
  return emitUnsupported(UnknownLoc::get(reader.getContext()));
}

static Attribute readBufferTensor(DialectBytecodeReader &reader) {
  Type type;
  if (failed(reader.readType(type)))
    return nullptr;
  FailureOr<WeightHandle> handle = reader.readResourceHandle<WeightHandle>();
  uint64_t unknownField = 0;
  if (failed(handle) || failed(reader.readVarInt(unknownField)))
    return nullptr;
  if (unknownField != 0) {
    emitUnsupported(reader)
        << "the weight '" << handle->getResource()->key
        << "' has a field of unknown meaning, set to " << unknownField;
    return nullptr;
  }
  return BufferTensorAttr::get(reader.getContext(), type, *handle);
}

template <typename EnumAttr, typename Enum>
static Attribute readEnum(DialectBytecodeReader &reader,
                          std::optional<Enum> (*symbolize)(uint32_t)) {
  uint64_t value = 0;
  if (failed(reader.readVarInt(value)))
    return nullptr;
  if (std::optional<Enum> known =
          symbolize(std::min<uint64_t>(value, UINT32_MAX)))
    return EnumAttr::get(reader.getContext(), *known);
  emitUnsupported(reader) << "#" << EnumAttr::name << " has the unknown value "
                          << value;
  return nullptr;
}

std::unique_ptr<DialectVersion>
readEncodedVersion(DialectBytecodeReader &reader) {
  Version version;
  for (uint64_t *part : {&version.major, &version.minor, &version.patch})
    if (failed(reader.readVarInt(*part)))
      return nullptr;
  return std::make_unique<EncodedVersion>(version);
}

namespace {

struct Encoding final : BytecodeDialectInterface {
  explicit Encoding(Dialect *dialect) : BytecodeDialectInterface(dialect) {}

  Attribute readAttribute(DialectBytecodeReader &reader) const override {
    uint64_t code = 0;
    if (failed(reader.readVarInt(code)))
      return nullptr;
    switch (code) {
    case llvm::to_underlying(AttributeCode::BufferTensor):
      return readBufferTensor(reader);
    case llvm::to_underlying(AttributeCode::PaddingStyle):
      return readEnum<PaddingStyleAttr>(reader, symbolizePaddingStyle);
    case llvm::to_underlying(AttributeCode::TensorDataLayout):
      return readEnum<TensorDataLayoutAttr>(reader, symbolizeTensorDataLayout);
    default:
      emitUnsupported(reader) << "unknown mps attribute code " << code;
      return nullptr;
    }
  }

  LogicalResult writeAttribute(Attribute attribute,
                               DialectBytecodeWriter &writer) const override {
    auto writeEnum = [&](AttributeCode code, auto value) {
      writer.writeVarInt(llvm::to_underlying(code));
      writer.writeVarInt(llvm::to_underlying(value));
      return success();
    };
    return TypeSwitch<Attribute, LogicalResult>(attribute)
        .Case([&](BufferTensorAttr buffer) {
          writer.writeVarInt(llvm::to_underlying(AttributeCode::BufferTensor));
          writer.writeType(buffer.getType());
          writer.writeResourceHandle(buffer.getHandle());
          writer.writeVarInt(0);
          return success();
        })
        .Case([&](PaddingStyleAttr style) {
          return writeEnum(AttributeCode::PaddingStyle, style.getValue());
        })
        .Case([&](TensorDataLayoutAttr layout) {
          return writeEnum(AttributeCode::TensorDataLayout, layout.getValue());
        })
        .Default(failure());
  }

  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const override {
    return readEncodedVersion(reader);
  }

  void writeVersion(DialectBytecodeWriter &writer) const override {
    FailureOr<const DialectVersion *> chosen =
        writer.getDialectVersion<MPSDialect>();
    Version version =
        succeeded(chosen)
            ? static_cast<const EncodedVersion *>(*chosen)->version
            : newestVersion;
    for (uint64_t part : {version.major, version.minor, version.patch})
      writer.writeVarInt(part);
  }
};

} // namespace

void addBytecodeEncoding(MPSDialect &dialect) {
  dialect.addInterfaces<Encoding>();
  for (const Alias &alias : getOpAliases())
    addRecordReader(alias.spelling, dialect.getContext());
}

} // namespace mps
