// Turns structs that list their MPS_FIELDS into bytes and back.
//
// Only the build that wrote such bytes reads them, so the structs are free to
// change.

#ifndef MPS_RUNTIME_CORE_ARCHIVE_H
#define MPS_RUNTIME_CORE_ARCHIVE_H

#include <array>
#include <bit>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

namespace mps {
namespace archive {

template <typename T>
concept Record = requires(T value) { value.getFields(); };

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
  template <typename... Kinds>
  void write(const std::variant<Kinds...> &value) {
    write(value.index());
    std::visit([&](const auto &held) { write(held); }, value);
  }
  template <Record T>
  void write(const T &value) {
    std::apply(
        [&](const auto &...fields) {
          write(sizeof...(fields));
          (write(fields), ...);
        },
        value.getFields());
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
  template <typename... Kinds>
  void read(std::variant<Kinds...> &value) {
    uint64_t index = readNumber();
    require(index < sizeof...(Kinds));
    value = std::array{std::variant<Kinds...>(Kinds())...}[index];
    std::visit([&](auto &held) { read(held); }, value);
  }
  template <Record T>
  void read(T &value) {
    std::apply(
        [&](auto &...fields) {
          require(readNumber() == sizeof...(fields));
          (read(fields), ...);
        },
        value.getFields());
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
