#include "runtime/Standalone/TensorFiles.h"

#include <charconv>
#include <functional>

namespace mps::standalone {
namespace {

/// Reads as much JSON as a header has: objects, strings and lists of numbers.
class HeaderReader {
public:
  explicit HeaderReader(std::string_view text) : rest(text) {}

  void readObject(const std::function<void(const std::string &)> &readValue) {
    require(take('{'));
    if (take('}'))
      return;
    do {
      std::string key = readString();
      require(take(':'));
      readValue(key);
    } while (take(','));
    require(take('}'));
  }

  std::string readString() {
    require(take('"'));
    std::string text;
    for (char next = takeBytes(1)[0]; next != '"'; next = takeBytes(1)[0])
      text += next == '\\' ? readEscape() : std::string(1, next);
    return text;
  }

  std::vector<int64_t> readNumbers() {
    require(take('['));
    std::vector<int64_t> numbers = parseNumbers(takeBytes(rest.find(']')));
    take(']');
    return numbers;
  }

private:
  bool take(char wanted) {
    rest.remove_prefix(
        std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    return rest.starts_with(wanted) && !takeBytes(1).empty();
  }

  std::string_view takeBytes(size_t count) {
    std::string_view taken = slice(rest, 0, count);
    rest.remove_prefix(count);
    return taken;
  }

  uint32_t readCodeUnit() {
    std::string_view digits = takeBytes(4);
    uint16_t unit = 0;
    require(std::from_chars(digits.begin(), digits.end(), unit, 16).ptr ==
            digits.end());
    return unit;
  }

  std::string readEscape() {
    char kind = takeBytes(1)[0];
    if (size_t index = std::string_view("bfnrt").find(kind); index < 5)
      return {"\b\f\n\r\t"[index]};
    if (kind != 'u')
      return {kind};
    uint32_t code = readCodeUnit();
    if (code >> 10 == 0x36 && takeBytes(2) == "\\u")
      code = 0x10000 + ((code & 0x3ff) << 10 | (readCodeUnit() & 0x3ff));
    if (code < 0x80)
      return {static_cast<char>(code)};
    std::string utf8;
    uint32_t room = 0x40;
    for (; code >= room; code >>= 6, room >>= 1)
      utf8.insert(0, 1, static_cast<char>(0x80 | (code & 0x3f)));
    return static_cast<char>(0x100 - 2 * room + code) + utf8;
  }

  std::string_view rest;
};

} // namespace

StoredArrays parseSafetensors(std::string_view bytes) {
  std::string_view header = slice(bytes, 8, readAt<uint64_t>(bytes, 0));
  std::string_view data = bytes.substr(8 + header.size());
  HeaderReader reader(header);
  StoredArrays arrays;
  reader.readObject([&](const std::string &name) {
    bool isTensor = name != "__metadata__";
    std::string type;
    std::vector<int64_t> shape, range;
    reader.readObject([&](const std::string &key) {
      if (!isTensor || key == "dtype")
        type = reader.readString();
      else
        (key == "shape" ? shape : range) = reader.readNumbers();
    });
    if (!isTensor)
      return;
    require(range.size() == 2);
    arrays.push_back(makeArray(findType(type, &StoredType::safetensors), shape,
                               slice(data, range[0], range[1] - range[0])));
    arrays.back().name = name;
  });
  return arrays;
}

static std::string quote(std::string_view text) {
  std::string quoted = "\"";
  for (unsigned char next : text) {
    constexpr std::string_view digits = "0123456789abcdef";
    if (next < ' ' || next == '"' || next == '\\')
      quoted += {'\\', 'u', '0', '0', digits[next / 16], digits[next % 16]};
    else
      quoted += static_cast<char>(next);
  }
  return quoted + '"';
}

void writeSafetensors(const NamedTensors &tensors, const Sink &write) {
  std::string header;
  std::vector<int64_t> range{0, 0};
  for (const auto &[name, tensor] : tensors) {
    range = {range[1], range[1] + std::ssize(getBytes(tensor))};
    header +=
        (header.empty() ? "" : ",") + quote(name) + R"(:{"dtype":)" +
        quote(getTypeName(tensor.getSpec().type, &StoredType::safetensors)) +
        R"(,"shape":[)" + formatNumbers(tensor.getSpec().shape) +
        R"(],"data_offsets":[)" + formatNumbers(range) + "]}";
  }
  header = "{" + header + "}";
  header.append(-header.size() % 8, ' ');
  write(toBytes(uint64_t{header.size()}) + header);
  for (const NamedTensor &named : tensors)
    write(getBytes(named.tensor));
}

} // namespace mps::standalone
