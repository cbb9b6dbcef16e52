#include "runtime/Io/Npy.h"

#include "runtime/Io/Faults.h"

#include <algorithm>
#include <charconv>
#include <cstring>

namespace mps {

static constexpr std::string_view magic = "\x93NUMPY";
static constexpr std::string_view headerFault =
    "the .npy header is damaged or cut short";

bool isNpy(std::string_view content) { return content.starts_with(magic); }

static std::string_view skip(std::string_view text, std::string_view letters) {
  return text.substr(std::min(text.find_first_not_of(letters), text.size()));
}

/// What follows a key in the Python dictionary of a header.
static std::string_view findValue(std::string_view header,
                                  std::string_view key) {
  size_t start = header.find(key);
  require(start != header.npos, headerFault);
  std::string_view rest = skip(header.substr(start + key.size()), "'\" \t\r\n");
  require(rest.starts_with(':'), headerFault);
  return skip(rest.substr(1), " \t\r\n");
}

static std::string_view findDescriptor(std::string_view header) {
  std::string_view value = findValue(header, "descr");
  require(!value.starts_with('['), "structured arrays are not tensors");
  require(value.starts_with('\'') || value.starts_with('"'), headerFault);
  return value.substr(1, value.find(value[0], 1) - 1);
}

static ElementType parseType(std::string_view descriptor) {
  std::string_view code = skip(descriptor, "<>|=");
  require(!code.starts_with('O'), pickleFault);
  std::optional<ElementType> type = lookUpType(&ElementFacts::npy, code);
  require(type.has_value(), "the dtype '" + std::string(descriptor) +
                                "' is not a bool, an integer, or a real or "
                                "complex float of at most 64 bits");
  return *type;
}

static std::vector<int64_t> parseTuple(std::string_view text) {
  require(text.starts_with('('), headerFault);
  text.remove_prefix(1);
  std::vector<int64_t> numbers;
  // Python 2 ends a long integer with an L.
  while (!(text = skip(text, ", \t\r\nL")).starts_with(')')) {
    auto [end, code] =
        std::from_chars(text.begin(), text.end(), numbers.emplace_back());
    require(code == std::errc(), headerFault);
    text = {end, text.end()};
  }
  return numbers;
}

static Tensor toRowMajor(TensorView source) {
  Tensor result(source.getSpec());
  size_t width = getByteWidth(source.type);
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

Tensor parseNpy(std::string_view content) {
  require(isNpy(content), "not a .npy array");
  content.remove_prefix(magic.size());
  // The version, and the header's length in two or four bytes.
  require(content.size() >= 6 && content[0] >= 1 && content[0] <= 3,
          headerFault);
  size_t lengthBytes = content[0] == 1 ? 2 : 4, length = 0;
  std::memcpy(&length, &content[2], lengthBytes);
  content.remove_prefix(2 + lengthBytes);
  require(length <= content.size(), headerFault);
  std::string_view header = content.substr(0, length);

  std::string_view descriptor = findDescriptor(header);
  TensorSpec spec{parseType(descriptor),
                  parseTuple(findValue(header, "shape"))};
  std::string_view order = findValue(header, "fortran_order");
  require(order.starts_with("True") || order.starts_with("False"), headerFault);

  std::string_view data = content.substr(length);
  Tensor tensor = Tensor::fromBytes(spec, data);
  if (size_t width = getByteWidth(getFacts(spec.type).part);
      descriptor.starts_with('>'))
    for (size_t start = 0; start < data.size(); start += width)
      std::reverse(tensor.data() + start, tensor.data() + start + width);
  if (order.starts_with("True"))
    return toRowMajor(tensor.view());
  return tensor;
}

std::string formatNpyHeader(TensorView tensor) {
  std::string header = "{'descr': '";
  header.append(getByteWidth(tensor.type) == 1 ? "|" : "<")
      .append(getFacts(tensor.type).npy)
      .append("', 'fortran_order': False, 'shape': (")
      .append(joinExtents(tensor.shape))
      .append(tensor.shape.size() == 1 ? ",), }" : "), }");
  // The format wants the data to start on a multiple of 64.
  header.append(63 - (magic.size() + 4 + header.size()) % 64, ' ') += '\n';
  std::string start(magic);
  start += {1, 0, static_cast<char>(header.size()),
            static_cast<char>(header.size() >> 8)};
  return start + header;
}

} // namespace mps
