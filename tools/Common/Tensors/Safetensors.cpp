#include "tools/Common/Tensors/Safetensors.h"

#include "dialect/Support/Errors.h"
#include "dialect/Support/Files.h"
#include "dialect/Support/Nesting.h"
#include "dialect/Support/Spelling.h"
#include "llvm/Support/EndianStream.h"

#include <list>

using namespace llvm;

namespace mps {

static constexpr size_t lengthBytes = sizeof(uint64_t);

bool isSafetensors(StringRef content) {
  return content.substr(lengthBytes).starts_with("{");
}

static constexpr auto dataTypes =
    std::to_array<std::pair<StringLiteral, StringLiteral>>(
        {{"BOOL", "i1"},
         {"I8", "si8"},
         {"I16", "si16"},
         {"I32", "si32"},
         {"I64", "si64"},
         {"U8", "ui8"},
         {"U16", "ui16"},
         {"U32", "ui32"},
         {"U64", "ui64"},
         {"F8_E4M3", "f8E4M3FN"},
         {"F8_E5M2", "f8E5M2"},
         {"F16", "f16"},
         {"BF16", "bf16"},
         {"F32", "f32"},
         {"F64", "f64"},
         {"C64", "complex<f32>"}});

static std::optional<ScalarType> parseDataType(StringRef dataType) {
  for (auto [known, name] : dataTypes)
    if (dataType == known)
      return ScalarType::parse(name);
  return std::nullopt;
}

/// Empty if the format lacks the type.
static StringRef getDataTypeName(ScalarType type) {
  for (auto [dataType, name] : dataTypes)
    if (name == type.str())
      return dataType;
  return "";
}

static Expected<Array> parseEntry(const json::Value &entry, StringRef data) {
  std::string typeName;
  std::vector<int64_t> shape;
  std::vector<uint64_t> range;
  json::Path::Root root("its header entry");
  json::ObjectMapper fields(entry, root);
  if (!fields || !fields.map("dtype", typeName) ||
      !fields.map("shape", shape) || !fields.map("data_offsets", range))
    return root.getError();
  std::optional<ScalarType> type = parseDataType(typeName);
  if (!type)
    return makeInputError("the dtype " + typeName + " is not supported");
  if (range.size() != 2 || range[0] > range[1] || range[1] > data.size())
    return makeInputError("its data lies outside the file");
  StringRef bytes = data.slice(range[0], range[1]);
  Expected<size_t> byteCount = getByteCount(*type, shape);
  if (!byteCount)
    return byteCount.takeError();
  if (*byteCount != bytes.size())
    return makeInputError("it needs " + Twine(*byteCount) + " bytes, but has " +
                          Twine(bytes.size()));
  return Array(*type, shape, bytes);
}

Expected<std::vector<NamedArray>> parseSafetensors(StringRef content) {
  if (!isSafetensors(content))
    return makeInputError("not a .safetensors file");
  uint64_t length = support::endian::read64le(content.data());
  content = content.drop_front(lengthBytes);
  if (length > content.size())
    return makeInputError("the .safetensors header is cut short");
  Expected<json::Value> header = parseJSON(content.take_front(length));
  if (!header)
    return prefixError("damaged .safetensors header", header.takeError());

  StringRef data = content.drop_front(length);
  std::vector<NamedArray> arrays;
  size_t totalBytes = 0;
  for (const auto *entry : json::sortedElements(*header->getAsObject())) {
    std::string name = entry->first.str();
    if (name == "__metadata__")
      continue;
    Expected<Array> array = parseEntry(entry->second, data);
    if (!array)
      return prefixError("'" + name + "'", array.takeError());
    totalBytes += array->view().getBytes().size();
    if (totalBytes > data.size())
      return makeInputError("the data of its tensors overlap");
    arrays.push_back({name, std::move(*array)});
  }
  return arrays;
}

void writeSafetensors(ArrayRef<NamedView> arrays, raw_ostream &os) {
  std::vector<NamedView> ordered = arrays.vec();
  std::list<Array> standIns;
  for (NamedView &array : ordered)
    if (getDataTypeName(array.view.type).empty())
      array.view = standIns.emplace_back(convertToStandIn(array.view)).view();
  // With the widest types first, every array is aligned.
  std::ranges::sort(ordered, {}, [](const NamedView &array) {
    return std::pair(-static_cast<int>(array.view.type.getByteWidth()),
                     StringRef(array.name));
  });
  json::Object entries;
  uint64_t offset = 0;
  for (const auto &[name, view] : ordered) {
    uint64_t end = offset + view.getBytes().size();
    entries[toValidUTF8(name)] =
        json::Object{{"dtype", getDataTypeName(view.type)},
                     {"shape", json::Array(view.shape)},
                     {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string header;
  raw_string_ostream(header) << json::Value(std::move(entries));
  header.resize(alignTo(header.size(), lengthBytes), ' ');

  support::endian::write<uint64_t>(os, header.size(), endianness::little);
  os << header;
  for (const NamedView &array : ordered)
    os << array.view.getBytes();
}

} // namespace mps
