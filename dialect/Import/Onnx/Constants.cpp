#include "dialect/Import/Onnx/Constants.h"

using namespace mlir;

namespace mps::onnx {

static constexpr int externalLocation = 1;

std::string getTypeName(int64_t code) {
  static constexpr StringLiteral names[] = {
      "undefined",      "float",      "uint8",
      "int8",           "uint16",     "int16",
      "int32",          "int64",      "string",
      "bool",           "float16",    "double",
      "uint32",         "uint64",     "complex64",
      "complex128",     "bfloat16",   "float8e4m3fn",
      "float8e4m3fnuz", "float8e5m2", "float8e5m2fnuz",
      "uint4",          "int4",       "float4e2m1",
      "float8e8m0",     "uint2",      "int2"};
  return code >= 0 && code < std::ssize(names) ? names[code].str()
                                               : "type " + std::to_string(code);
}

Type findElementType(int64_t code, Builder &builder) {
  std::string spelling = getTypeName(code);
  StringRef name = spelling;
  if (name == "float")
    return builder.getF32Type();
  if (name == "double")
    return builder.getF64Type();
  if (name == "float8e4m3fn")
    return builder.getType<Float8E4M3FNType>();
  if (name == "float8e5m2")
    return builder.getType<Float8E5M2Type>();
  if (name == "float16")
    return builder.getF16Type();
  if (name == "bfloat16")
    return builder.getBF16Type();
  if (name == "bool")
    return builder.getI1Type();
  bool isSigned = !name.consume_front("u");
  unsigned width = 0;
  if (!name.consume_front("int") || name.getAsInteger(10, width))
    return nullptr;
  return builder.getIntegerType(width, isSigned);
}

Type getElementType(int64_t code, Builder &builder) {
  Type type = findElementType(code, builder);
  if (!type)
    refuse("the element type " + getTypeName(code));
  return type;
}

static uint64_t getStoredByteCount(RankedTensorType type) {
  Type element = type.getElementType();
  return llvm::divideCeil(type.getNumElements() *
                              (element.isInteger(1) ? 8 : getBitWidth(element)),
                          8);
}

Bytes ConstantReader::mapExternal(const TensorProto &tensor,
                                  RankedTensorType type) {
  StringRef location;
  uint64_t offset = 0;
  std::optional<uint64_t> length;
  for (const TensorProto::Entry &entry : tensor.external_data()) {
    StringRef text = entry.value();
    if (entry.key() == "location")
      location = text;
    else if (entry.key() == "offset" || entry.key() == "length")
      require(!text.getAsInteger(
                  10, entry.key() == "offset" ? offset : length.emplace()),
              "'" + text + "' is not a valid " + entry.key());
  }
  // Other tensors may follow in the file. ONNX Runtime takes 0 for no length.
  if (length.value_or(0) == 0)
    length = getStoredByteCount(type);
  return files.read(location, offset, length);
}

Bytes ConstantReader::getBytes(const TensorProto &tensor,
                               RankedTensorType type) {
  if (tensor.data_location() == externalLocation)
    return mapExternal(tensor, type);
  if (auto raw = file->rawData.find(&tensor); raw != file->rawData.end())
    return {raw->second, file,
            file->buffer->getBufferKind() ==
                llvm::MemoryBuffer::MemoryBuffer_MMap};
  if (tensor.has_raw_data())
    return {tensor.raw_data(), file};

  // Each entry of a typed list holds an element's bits, or one packed byte.
  auto bytes = std::make_shared<std::string>();
  size_t width = llvm::divideCeil(getBitWidth(type.getElementType()), 8);
  auto append = [&](const auto &entries) {
    for (auto entry : entries)
      bytes->append(reinterpret_cast<const char *>(&entry),
                    std::min(width, sizeof(entry)));
  };
  append(tensor.float_data());
  append(tensor.double_data());
  append(tensor.int32_data());
  append(tensor.int64_data());
  append(tensor.uint64_data());
  return {*bytes, bytes};
}

Term ConstantReader::read(const TensorProto &tensor) {
  Type element = getElementType(tensor.data_type(), builder);
  std::string subject = "the tensor '" + tensor.name() + "'";
  RankedTensorType type = getConstantType(
      llvm::to_vector_of<int64_t>(tensor.dims()), element, subject);
  return makeConstant(builder, type, getBytes(tensor, type), subject);
}

} // namespace mps::onnx
