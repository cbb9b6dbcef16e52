#include "runtime/Standalone/Conversion.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

namespace mps::standalone {

/// Holds any real element exactly, 64-bit integers included.
using Number = long double;

namespace {

/// The bits of a real element, or of one part of a complex one.
struct Encoding {
  /// Takes MLIR's name of a type.
  explicit Encoding(std::string_view name);

  Number load(const void *elements, size_t index) const;
  /// Rounds to the nearest float. False if the value does not fit.
  bool store(void *elements, size_t index, Number value) const;

  bool isComplex = false;
  bool isSigned = false;
  int bits = 0;
  /// 0 for an integer.
  int fractionBits = 0;
  bool hasInfinity = true;

private:
  size_t getByteWidth() const { return (bits + 7) / 8; }
  uint64_t getMask() const { return UINT64_MAX >> (64 - bits); }
  int getLowestExponent() const { return 2 - (1 << (bits - fractionBits - 2)); }
  /// The first code past the finite ones.
  uint64_t getOverflowCode() const {
    return hasInfinity ? getMask() >> 1 >> fractionBits << fractionBits
                       : getMask() >> 1;
  }
  Number decodeFloat(uint64_t code) const;
  std::optional<uint64_t> encodeFloat(Number value) const;
};

} // namespace

Encoding::Encoding(std::string_view name)
    : isComplex(name.starts_with("complex")), isSigned(name.starts_with("si")),
      hasInfinity(name != "f8E4M3FN") {
  std::from_chars(name.begin() + name.find_first_of("123456789"), name.end(),
                  bits);
  constexpr auto floats =
      std::to_array<std::pair<std::string_view, int>>({{"bf16", 7},
                                                       {"f16", 10},
                                                       {"f32", 23},
                                                       {"f64", 52},
                                                       {"f8E4M3", 3},
                                                       {"f8E5M2", 2}});
  for (auto [part, count] : floats)
    if (fractionBits == 0 && name.find(part) != name.npos)
      fractionBits = count;
}

Number Encoding::decodeFloat(uint64_t code) const {
  uint64_t magnitude = code & (getMask() >> 1);
  int steps = std::max(static_cast<int>(magnitude >> fractionBits) - 1, 0);
  Number value =
      std::ldexp(static_cast<Number>(magnitude - (static_cast<uint64_t>(steps)
                                                  << fractionBits)),
                 getLowestExponent() + steps - fractionBits);
  if (magnitude >= getOverflowCode())
    value = hasInfinity && magnitude == getOverflowCode() ? INFINITY : NAN;
  return magnitude == code ? value : -value;
}

std::optional<uint64_t> Encoding::encodeFloat(Number value) const {
  uint64_t sign = std::signbit(value) ? uint64_t{1} << (bits - 1) : 0;
  if (std::isnan(value))
    return sign | getOverflowCode() | uint64_t{1} << (fractionBits - 1);
  if (std::isinf(value))
    return hasInfinity ? std::optional(sign | getOverflowCode()) : std::nullopt;
  int exponent = std::max(std::ilogb(value), getLowestExponent());
  // A significand that rounds up to 2 carries into the exponent.
  auto significand = static_cast<uint64_t>(
      std::rint(std::ldexp(std::abs(value), fractionBits - exponent)));
  uint64_t magnitude =
      (static_cast<uint64_t>(exponent - getLowestExponent()) << fractionBits) +
      significand;
  return magnitude < getOverflowCode() ? std::optional(sign | magnitude)
                                       : std::nullopt;
}

Number Encoding::load(const void *elements, size_t index) const {
  uint64_t code = 0;
  std::memcpy(&code,
              static_cast<const char *>(elements) + (index * getByteWidth()),
              getByteWidth());
  if (fractionBits == 52)
    return std::bit_cast<double>(code);
  if (fractionBits > 0)
    return decodeFloat(code);
  if (isSigned)
    return static_cast<int64_t>(code << (64 - bits)) >> (64 - bits);
  return code & getMask();
}

bool Encoding::store(void *elements, size_t index, Number value) const {
  std::optional<uint64_t> code;
  if (fractionBits > 0) {
    code = encodeFloat(value);
  } else if (Number bound = std::ldexp(Number{1}, isSigned ? bits - 1 : bits);
             value == std::trunc(value) && value < bound &&
             value >= (isSigned ? -bound : 0)) {
    code = isSigned ? static_cast<int64_t>(value) & getMask()
                    : static_cast<uint64_t>(value);
  }
  if (code)
    std::memcpy(static_cast<char *>(elements) + (index * getByteWidth()),
                &*code, getByteWidth());
  return code.has_value();
}

static std::string formatValue(Number value) {
  std::array<char, 32> text{};
  bool isInteger = value == std::trunc(value) && std::abs(value) <= 0x1p64L;
  std::snprintf(text.data(), text.size(), isInteger ? "%.0Lf" : "%Lg", value);
  return text.data();
}

static Tensor convert(const void *elements, std::string_view sourceType,
                      const TensorSpec &spec) {
  Encoding source(sourceType), target(getName(spec.type));
  Tensor result(spec);
  size_t parts = target.isComplex ? 2 : 1;
  for (size_t i = 0, count = spec.getElementCount() * parts; i < count; ++i) {
    Number value = source.isComplex ? source.load(elements, i)
                   : i % parts == 0 ? source.load(elements, i / parts)
                                    : 0;
    if (!target.store(result.data(), i, value))
      throw std::invalid_argument("the value " + formatValue(value) +
                                  " does not fit " +
                                  std::string(getName(spec.type)));
  }
  return result;
}

ElementType getStandIn(ElementType type) {
  Encoding encoding(getName(type));
  if (encoding.isComplex)
    return ElementType::ComplexF32;
  if (encoding.fractionBits > 0)
    return encoding.bits == 8 ? ElementType::F32 : type;
  if (encoding.bits == 2 || encoding.bits == 4)
    return encoding.isSigned ? ElementType::SI8 : ElementType::UI8;
  return type;
}

Tensor widenToStandIn(const Tensor &tensor) {
  const TensorSpec &spec = tensor.getSpec();
  return convert(tensor.data(), getName(spec.type),
                 {getStandIn(spec.type), spec.shape});
}

Tensor convertInput(const StoredArray &array, ElementType type) {
  std::string_view given = array.type->name, wanted = getName(type);
  TensorSpec spec{type, array.shape};
  // The spare bits of a small integer must be cleared.
  if (given == opaqueByte && getByteWidth(type) == 1 &&
      getStandIn(type) != type)
    return convert(array.bytes.data(), wanted, spec);
  if (given == wanted) {
    Tensor tensor(spec);
    std::ranges::transform(array.bytes, tensor.data(), [&](char byte) {
      return static_cast<std::byte>(type == ElementType::Bool ? byte != 0
                                                              : byte);
    });
    return tensor;
  }
  require(given == "f64" || given == "si64" ||
              given == getName(getStandIn(type)) ||
              (given == "complex<f64>" && Encoding(wanted).isComplex),
          "its element type is " + std::string(given) + ", but must be " +
              std::string(wanted));
  return convert(array.bytes.data(), given, spec);
}

} // namespace mps::standalone
