// Turns plain structs into bytes and back, field by field.
//
// Only the build that wrote such bytes reads them, so the structs are free to
// change, and a new field needs no code here.

#ifndef MPS_RUNTIME_CORE_ARCHIVE_H
#define MPS_RUNTIME_CORE_ARCHIVE_H

#include <bit>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

namespace mps {
namespace archive {

struct AnyField {
  template <typename T>
  operator T() const;
};

template <typename T, typename... Fields>
constexpr size_t countFields() {
  if constexpr (requires { T{Fields()..., AnyField()}; })
    return countFields<T, Fields..., AnyField>();
  else
    return sizeof...(Fields);
}

template <typename T>
auto tieFields(T &value) {
  constexpr size_t count = countFields<std::remove_const_t<T>>();
  static_assert(count >= 2 && count <= 10, "add a row below");
#define MPS_TIE(COUNT, ...)                                                    \
  if constexpr (count == (COUNT)) {                                            \
    auto &[__VA_ARGS__] = value;                                               \
    return std::tie(__VA_ARGS__);                                              \
  }
  MPS_TIE(2, a, b)
  MPS_TIE(3, a, b, c)
  MPS_TIE(4, a, b, c, d)
  MPS_TIE(5, a, b, c, d, e)
  MPS_TIE(6, a, b, c, d, e, f)
  MPS_TIE(7, a, b, c, d, e, f, g)
  MPS_TIE(8, a, b, c, d, e, f, g, h)
  MPS_TIE(9, a, b, c, d, e, f, g, h, i)
  MPS_TIE(10, a, b, c, d, e, f, g, h, i, j)
#undef MPS_TIE
}

template <typename T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

struct Writer {
  template <Number T>
  void write(T value) {
    auto rest = static_cast<uint64_t>(value);
    for (; rest >= 0x80; rest >>= 7)
      bytes += static_cast<char>(rest | 0x80);
    bytes += static_cast<char>(rest);
  }
  void write(double value) { write(std::bit_cast<uint64_t>(value)); }
  void write(const std::string &text) {
    write(text.size());
    bytes += text;
  }
  template <std::ranges::range T>
  void write(const T &items) {
    write(items.size());
    for (const auto &item : items)
      write(item);
  }
  template <typename Key, typename Value>
  void write(const std::pair<Key, Value> &entry) {
    write(entry.first);
    write(entry.second);
  }
  template <typename T>
    requires std::is_aggregate_v<T>
  void write(const T &value) {
    write(countFields<T>());
    std::apply([&](const auto &...fields) { (write(fields), ...); },
               tieFields(value));
  }

  std::string bytes;
};

struct Reader {
  static void require(bool holds) {
    if (!holds)
      throw std::runtime_error("the compiled form is damaged, or comes from "
                               "another build of mps-cpu");
  }
  uint64_t readNumber() {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
      require(!rest.empty() && shift < 64);
      auto byte = static_cast<uint8_t>(rest.front());
      rest.remove_prefix(1);
      number |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80)
        return number;
    }
  }
  size_t readCount() {
    uint64_t count = readNumber();
    require(count <= rest.size());
    return count;
  }

  template <Number T>
  void read(T &value) {
    value = static_cast<T>(readNumber());
  }
  void read(double &value) { value = std::bit_cast<double>(readNumber()); }
  void read(std::string &text) {
    size_t size = readCount();
    text = rest.substr(0, size);
    rest.remove_prefix(size);
  }
  template <typename T>
  void read(std::vector<T> &items) {
    items.resize(readCount());
    for (T &item : items)
      read(item);
  }
  template <typename Key, typename Value, typename Order>
  void read(std::map<Key, Value, Order> &entries) {
    for (size_t count = readCount(); count > 0; --count) {
      Key key;
      read(key);
      read(entries[key]);
    }
  }
  template <typename T>
    requires std::is_aggregate_v<T>
  void read(T &value) {
    require(readNumber() == countFields<T>());
    std::apply([&](auto &...fields) { (read(fields), ...); }, tieFields(value));
  }

  std::string_view rest;
};

} // namespace archive

template <typename... Values>
std::string serialize(const Values &...values) {
  archive::Writer writer;
  (writer.write(values), ...);
  return std::move(writer.bytes);
}

/// Throws std::runtime_error if `bytes` are not one `T`.
template <typename T>
T deserialize(std::string_view bytes) {
  archive::Reader reader{bytes};
  T value;
  reader.read(value);
  archive::Reader::require(reader.rest.empty());
  return value;
}

} // namespace mps

#endif // MPS_RUNTIME_CORE_ARCHIVE_H
