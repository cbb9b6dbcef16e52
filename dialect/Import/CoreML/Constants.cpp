#include "dialect/Import/CoreML/Constants.h"

#include "dialect/IR/StructureOps.h"
#include "llvm/Support/Endian.h"

using namespace mlir;

namespace mps::coreml {

namespace {

struct DataType {
  int32_t code;
  StringLiteral name;
  /// How the weight file spells it, or 0.
  uint32_t blobCode;
};

} // namespace

static constexpr DataType dataTypes[] = {
    {1, "bool", 0},    {2, "string", 0},   {10, "fp16", 1},
    {11, "fp32", 2},   {12, "fp64", 0},    {13, "bf16", 5},
    {21, "int8", 4},   {22, "int16", 6},   {23, "int32", 14},
    {24, "int64", 0},  {25, "int4", 8},    {31, "uint8", 3},
    {32, "uint16", 7}, {33, "uint32", 15}, {34, "uint64", 0},
    {35, "uint4", 11}, {36, "uint2", 10},  {37, "uint1", 9},
    {38, "uint6", 13}, {39, "uint3", 12},  {40, "fp8e4m3fn", 0},
    {41, "fp8e5m2", 0}};

static const DataType *findDataType(int64_t code) {
  const DataType *found = llvm::find_if(
      dataTypes, [&](const DataType &type) { return type.code == code; });
  return found == std::end(dataTypes) ? nullptr : found;
}

std::string getTypeName(int64_t code) {
  const DataType *type = findDataType(code);
  return type ? type->name.str() : "type " + std::to_string(code);
}

std::optional<int32_t> findTypeCode(StringRef name) {
  const DataType *found = llvm::find_if(
      dataTypes, [&](const DataType &type) { return type.name == name; });
  return found == std::end(dataTypes) ? std::nullopt
                                      : std::optional(found->code);
}

unsigned getIntegerWidth(int64_t code) {
  unsigned width = 0;
  StringRef(getTypeName(code)).split("int").second.getAsInteger(10, width);
  return width;
}

static bool isOddWidth(unsigned width) {
  return width == 1 || width == 3 || width == 6;
}

Type findElementType(int64_t code, Builder &builder) {
  std::string name = getTypeName(code);
  if (unsigned width = getIntegerWidth(code))
    return builder.getIntegerType(isOddWidth(width) ? 8 : width,
                                  name[0] != 'u');
  return llvm::StringSwitch<Type>(name)
      .Case("bool", builder.getI1Type())
      .Case("fp16", builder.getF16Type())
      .Case("bf16", builder.getBF16Type())
      .Case("fp32", builder.getF32Type())
      .Default(nullptr);
}

void checkLimits(ArrayRef<int64_t> shape) {
  if (std::ssize(shape) > maxRank)
    refuse("a tensor of rank " + Twine(shape.size()) + "; the limit is " +
           Twine(maxRank));
  if (!fitsElementLimit(shape))
    refuse("a tensor of shape " + formatShape(shape) +
           "; the limit is 2^48 elements");
}

TensorType getTensorType(const TypeProto &type, Builder &builder) {
  if (type.list().element().has_tensor()) {
    TensorType entry = getTensorType(type.list().element(), builder);
    if (!entry.hasRank())
      return entry;
    Shape shape(entry.getShape());
    shape.insert(shape.begin(), dynamic);
    checkLimits(shape);
    return entry.clone(shape);
  }
  if (!type.has_tensor())
    refuse("a value that is no tensor");
  Type element = findElementType(type.tensor().data_type(), builder);
  if (!element)
    refuse("the element type " + getTypeName(type.tensor().data_type()));
  // A variadic dimension stands for any number of axes.
  if (type.tensor().rank() < 0 ||
      llvm::any_of(type.tensor().dimensions(),
                   [](const TypeProto::Dimension &dim) {
                     return dim.unknown().variadic();
                   }))
    return UnrankedTensorType::get(element);
  Shape shape;
  for (const TypeProto::Dimension &dim : type.tensor().dimensions()) {
    require(dim.constant().size() <= INT64_MAX, "an extent is out of range");
    shape.push_back(dim.has_constant()
                        ? static_cast<int64_t>(dim.constant().size())
                        : dynamic);
  }
  require(std::ssize(shape) == type.tensor().rank(),
          "a tensor's rank is not the number of its dimensions");
  checkLimits(shape);
  return RankedTensorType::get(shape, element);
}

bool isSymbolic(const TypeProto &type) {
  return !type.has_tensor() ||
         getTypeName(type.tensor().data_type()) == "string";
}

/// The offset is that of a record: a marker, the element type, and the size and
/// offset of the data.
Bytes ConstantReader::readBlob(const ValueProto &value) {
  using namespace llvm::support::endian;
  constexpr uint32_t marker = 0xDEADBEEF, knownVersion = 2;
  StringRef name = value.blob().file_name();
  require(name.consume_front("@model_path/"),
          "the weight file '" + name + "' is not inside the model");
  uint32_t version = read32le(files.read(name, 4, 4).data.data());
  if (version != knownVersion)
    refuse("version " + Twine(version) + " of the weight file");
  const char *record = files.read(name, value.blob().offset(), 24).data.data();
  std::string subject =
      llvm::formatv("offset {0} of '{1}'", value.blob().offset(), name);
  require(read32le(record) == marker, "there is no weight at " + subject);
  const DataType *type = findDataType(value.type().tensor().data_type());
  require(type && read32le(record + 4) == type->blobCode,
          "the weight at " + subject + " is of another type");
  return files.read(name, read64le(record + 16), read64le(record + 8));
}

Bytes ConstantReader::getBytes(const ValueProto &value, Type element) {
  if (value.has_blob())
    return readBlob(value);
  const ValueProto::Elements &elements = value.immediate().tensor();
  if (elements.has_raw())
    return {elements.raw().values(), model};

  auto bytes = std::make_shared<std::string>();
  auto append = [&](const auto &list, bool fits) {
    require(fits || list.values().empty(),
            "a constant's elements are not of its type");
    for (auto entry : list.values())
      bytes->append(reinterpret_cast<const char *>(&entry),
                    llvm::divideCeil(getBitWidth(element), 8));
  };
  append(elements.floats(), element.isF32());
  append(elements.bools(), element.isInteger(1));
  append(elements.ints(), element.isInteger());
  append(elements.long_ints(), element.isInteger());
  return {*bytes, bytes};
}

/// Gives a byte to each of `count` numbers, which are packed the first lowest.
static Bytes unpack(StringRef packed, uint64_t count, unsigned width) {
  require(packed.size() == llvm::divideCeil(count * width, 8),
          Twine(packed.size()) + " bytes are not " + Twine(count) +
              " numbers of " + Twine(width) + " bits");
  auto bytes = std::make_shared<std::string>(count, '\0');
  for (uint64_t i = 0; i < count; ++i) {
    uint16_t window = 0;
    StringRef pair = packed.substr(i * width / 8, 2);
    std::memcpy(&window, pair.data(), pair.size());
    (*bytes)[i] =
        static_cast<char>((window >> (i * width % 8)) & llvm::maxUIntN(width));
  }
  return {.data = *bytes, .owner = bytes, .packedSize = packed.size()};
}

Term ConstantReader::readPacked(const ValueProto &value,
                                ArrayRef<int64_t> shape, unsigned width) {
  Type element =
      builder.getIntegerType(isOddWidth(width) ? 8 : width, /*isSigned=*/false);
  RankedTensorType type = getConstantType(shape, element, "a constant");
  Bytes bytes = getBytes(value, element);
  if (isOddWidth(width))
    bytes = unpack(bytes.data, type.getNumElements(), width);
  return makeConstant(builder, type, bytes, "a constant");
}

Term ConstantReader::read(const ValueProto &value) {
  TensorType type = getTensorType(value.type(), builder);
  require(type.hasStaticShape(), "a constant has no fixed shape");
  TypedAttr unshared;
  TypedAttr &known =
      value.has_blob()
          ? weights[{value.blob().file_name(), value.blob().offset()}]
          : unshared;
  if (known && known.getType() == type)
    return builder.constant(known);

  unsigned width = getIntegerWidth(value.type().tensor().data_type());
  Term result =
      isOddWidth(width)
          ? readPacked(value, type.getShape(), width)
          : makeConstant(builder, cast<RankedTensorType>(type),
                         getBytes(value, type.getElementType()), "a constant");
  known = result.getValue().getDefiningOp<ConstantOp>().getValue();
  return result;
}

} // namespace mps::coreml
