#include "tools/Common/Tensors/Npy.h"

#include "dialect/Support/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/EndianStream.h"

#include <cstring>

using namespace llvm;

namespace mps {
namespace {

struct Header {
  ScalarType type;
  bool isBigEndian = false;
  bool isColumnMajor = false;
  std::vector<int64_t> shape;
};

} // namespace

static constexpr StringLiteral magic = "\x93NUMPY";
/// NumPy's codes for the types. "V2" and "f1" are those of ml_dtypes.
static constexpr auto typeCodes =
    std::to_array<std::pair<StringLiteral, StringLiteral>>(
        {{"b1", "i1"},
         {"i1", "si8"},
         {"i2", "si16"},
         {"i4", "si32"},
         {"i8", "si64"},
         {"u1", "ui8"},
         {"u2", "ui16"},
         {"u4", "ui32"},
         {"u8", "ui64"},
         {"f1", "f8E5M2"},
         {"f2", "f16"},
         {"f4", "f32"},
         {"f8", "f64"},
         {"V2", "bf16"},
         {"c8", "complex<f32>"},
         {"c16", "complex<f64>"}});

static std::optional<ScalarType> parseTypeCode(StringRef code) {
  if (code == "V1")
    return ScalarType{ScalarType::Kind::Opaque, 8};
  for (auto [known, name] : typeCodes)
    if (code == known)
      return ScalarType::parse(name);
  return std::nullopt;
}

static StringRef getTypeCode(ScalarType type) {
  for (auto [code, name] : typeCodes)
    if (name == type.str())
      return code;
  return "V1";
}

bool isNpy(StringRef content) { return content.starts_with(magic); }

static Error makeHeaderError() {
  return makeInputError("the .npy header is damaged or cut short");
}

/// What follows a key in the Python dictionary of a header.
static StringRef findValue(StringRef header, StringRef key) {
  StringRef rest = header.split(key).second.drop_while(
      [](char letter) { return letter == '\'' || letter == '"'; });
  rest = rest.ltrim();
  return rest.consume_front(":") ? rest.ltrim() : "";
}

static Error parseDescriptor(StringRef value, Header &header) {
  if (value.starts_with("["))
    return makeInputError("structured arrays are not tensors");
  if (!value.starts_with("'") && !value.starts_with("\""))
    return makeHeaderError();
  StringRef descriptor = value.drop_front().split(value.front()).first;
  header.isBigEndian = descriptor.starts_with(">");
  StringRef code = descriptor.ltrim("<>|=");
  if (code.starts_with("O"))
    return makeInputError("the array holds pickled Python objects, which are "
                          "never loaded; save it with a numeric dtype");
  std::optional<ScalarType> type = parseTypeCode(code);
  if (!type)
    return makeInputError("the dtype '" + descriptor +
                          "' is not a bool, an integer, or a real or complex "
                          "float of at most 64 bits");
  header.type = *type;
  return Error::success();
}

static Expected<Header> parseHeader(StringRef text) {
  Header header;
  if (Error error = parseDescriptor(findValue(text, "descr"), header))
    return error;
  StringRef order = findValue(text, "fortran_order");
  header.isColumnMajor = order.starts_with("True");
  StringRef shape = findValue(text, "shape");
  if ((!header.isColumnMajor && !order.starts_with("False")) ||
      !shape.consume_front("(") || !shape.contains(')'))
    return makeHeaderError();
  SmallVector<StringRef> extents;
  // Python 2 ends a long integer with an L.
  SplitString(shape.split(')').first, extents, ", L");
  for (StringRef extent : extents)
    if (!to_integer(extent, header.shape.emplace_back(), 10))
      return makeHeaderError();
  return header;
}

static Array toRowMajor(ArrayView source) {
  Array result(source.type, source.shape.vec());
  size_t width = source.type.getByteWidth();
  for (size_t from = 0, count = source.size(); from < count; ++from) {
    size_t to = 0;
    for (size_t rest = from; size_t extent : source.shape) {
      to = (to * extent) + (rest % extent);
      rest /= extent;
    }
    std::memcpy(result.data() + (to * width), source.data + (from * width),
                width);
  }
  return result;
}

Expected<Array> parseNpy(StringRef content) {
  if (!content.consume_front(magic))
    return makeInputError("not a .npy array");
  // The version, and the header's length in two or four bytes.
  if (content.size() < 6 || content[0] < 1 || content[0] > 3)
    return makeHeaderError();
  bool isShort = content[0] == 1;
  size_t length = isShort ? support::endian::read16le(content.data() + 2)
                          : support::endian::read32le(content.data() + 2);
  content = content.drop_front(isShort ? 4 : 6);
  if (length > content.size())
    return makeHeaderError();
  Expected<Header> header = parseHeader(content.take_front(length));
  if (!header)
    return header.takeError();

  StringRef data = content.drop_front(length);
  Expected<size_t> byteCount = getByteCount(header->type, header->shape);
  if (!byteCount)
    return byteCount.takeError();
  if (*byteCount != data.size())
    return makeInputError("the array needs " + Twine(*byteCount) +
                          " bytes, but the file holds " + Twine(data.size()));
  Array array(header->type, header->shape, data);
  if (size_t width = header->type.getPart().getByteWidth(); header->isBigEndian)
    for (size_t start = 0; start < data.size(); start += width)
      std::reverse(array.data() + start, array.data() + start + width);
  if (header->isColumnMajor)
    return toRowMajor(array.view());
  return array;
}

std::string formatNpyHeader(ArrayView array) {
  std::string header;
  raw_string_ostream text(header);
  text << "{'descr': '" << (array.type.getByteWidth() == 1 ? '|' : '<')
       << getTypeCode(array.type) << "', 'fortran_order': False, 'shape': (";
  interleaveComma(array.shape, text);
  text << (array.shape.size() == 1 ? ",), }" : "), }");
  // The format wants the data to start on a multiple of 64.
  size_t dataStart = magic.size() + 4 + header.size() + 1;
  text.indent(offsetToAlignment(dataStart, Align(64))) << '\n';

  std::string bytes;
  raw_string_ostream os(bytes);
  os << magic << '\1' << '\0';
  support::endian::write<uint16_t>(os, header.size(), endianness::little);
  return bytes + header;
}

} // namespace mps
