#include "tools/Common/Tensors/ScalarType.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <bit>
#include <cmath>
#include <cstring>

using namespace llvm;

namespace mps {

static_assert(std::endian::native == std::endian::little);
using Kind = ScalarType::Kind;

static constexpr auto namedTypes =
    std::to_array<std::pair<StringLiteral, ScalarType>>({
        {"i1", {Kind::Bool, 1}},
        {"f16", {Kind::Float, 16}},
        {"f32", {Kind::Float, 32}},
        {"f64", {Kind::Float, 64}},
        {"bf16", {Kind::BFloat, 16}},
        {"f8E4M3FN", {Kind::FloatE4M3FN, 8}},
        {"f8E5M2", {Kind::FloatE5M2, 8}},
        {"complex<f16>", {Kind::Float, 16, true}},
        {"complex<f32>", {Kind::Float, 32, true}},
        {"complex<f64>", {Kind::Float, 64, true}},
        {"complex<bf16>", {Kind::BFloat, 16, true}},
    });

ScalarType ScalarType::get(ElementType type) { return *parse(getName(type)); }

std::optional<ScalarType> ScalarType::parse(StringRef name) {
  for (auto [known, type] : namedTypes)
    if (name == known)
      return type;
  Kind kind = name.consume_front("ui") ? Kind::Unsigned : Kind::Signed;
  if (kind == Kind::Signed && !name.consume_front("si") &&
      !name.consume_front("i"))
    return std::nullopt;
  uint8_t bits = 0;
  if (!to_integer(name, bits, 10) || !std::has_single_bit(bits) || bits < 2 ||
      bits > 64)
    return std::nullopt;
  return ScalarType{kind, bits};
}

std::string ScalarType::str() const {
  for (auto [name, type] : namedTypes)
    if (type == *this)
      return name.str();
  if (kind == Kind::Opaque)
    return "opaque";
  return (kind == Kind::Signed ? "si" : "ui") + std::to_string(bitWidth);
}

ScalarType ScalarType::getStandIn() const {
  if (isComplex && bitWidth < 32)
    return {Kind::Float, 32, true};
  if (isStorageOnly())
    return isFloat() ? ScalarType() : ScalarType{kind, 8};
  return *this;
}

const fltSemantics &ScalarType::getSemantics() const {
  switch (kind) {
  case Kind::BFloat:
    return APFloat::BFloat();
  case Kind::FloatE4M3FN:
    return APFloat::Float8E4M3FN();
  case Kind::FloatE5M2:
    return APFloat::Float8E5M2();
  default:
    if (bitWidth == 16)
      return APFloat::IEEEhalf();
    return bitWidth == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
  }
}

static Number decode(ScalarType type, uint64_t bits) {
  if (type.kind == Kind::Signed)
    return SignExtend64(bits, type.bitWidth);
  if (!type.isFloat())
    return bits & maskTrailingOnes<uint64_t>(type.bitWidth);
  if (type.kind == Kind::BFloat)
    return std::bit_cast<float>(static_cast<uint32_t>(bits << 16));
  if (type.bitWidth == 8)
    return APFloat(type.getSemantics(), APInt(8, bits)).convertToFloat();
  if (type.bitWidth == 16)
    return static_cast<float>(
        std::bit_cast<_Float16>(static_cast<uint16_t>(bits)));
  if (type.bitWidth == 32)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

static uint64_t encode(ScalarType type, Number number) {
  if (type.kind == Kind::Signed)
    return static_cast<int64_t>(number) &
           maskTrailingOnes<uint64_t>(type.bitWidth);
  if (!type.isFloat())
    return static_cast<uint64_t>(number);
  auto value = static_cast<double>(number);
  if (type.bitWidth == 64)
    return std::bit_cast<uint64_t>(value);
  if (type.bitWidth == 32)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  if (type.kind == Kind::Float)
    return std::bit_cast<uint16_t>(static_cast<_Float16>(value));
  APFloat rounded(value);
  bool isInexact = false;
  rounded.convert(type.getSemantics(), APFloat::rmNearestTiesToEven,
                  &isInexact);
  return rounded.bitcastToAPInt().getZExtValue();
}

bool ScalarType::canHold(ComplexNumber value) const {
  if (isComplex)
    return getPart().canHold(value.real()) && getPart().canHold(value.imag());
  if (value.imag() != 0)
    return false;
  Number real = value.real();
  if (isFloat()) {
    // f8E4M3FN has no infinity, and overflows to NaN.
    Number rounded = decode(*this, encode(*this, real));
    return std::isfinite(rounded) || rounded == real || std::isnan(real);
  }
  bool isSigned = kind == Kind::Signed;
  Number bound = std::ldexp(Number{1}, bitWidth - isSigned);
  return real == std::trunc(real) && real < bound &&
         real >= (isSigned ? -bound : 0);
}

ComplexNumber ScalarType::load(const std::byte *data, size_t index) const {
  if (isComplex)
    return {getPart().load(data, 2 * index).real(),
            getPart().load(data, (2 * index) + 1).real()};
  uint64_t bits = 0;
  std::memcpy(&bits, data + (index * getByteWidth()), getByteWidth());
  return decode(*this, bits);
}

void ScalarType::store(std::byte *data, size_t index,
                       ComplexNumber value) const {
  if (isComplex) {
    getPart().store(data, 2 * index, value.real());
    getPart().store(data, (2 * index) + 1, value.imag());
    return;
  }
  uint64_t bits = encode(*this, value.real());
  std::memcpy(data + (index * getByteWidth()), &bits, getByteWidth());
}

std::string formatNumber(ComplexNumber value, ScalarType type, int digits) {
  if (type.isComplex || value.imag() != 0) {
    std::string imaginary = formatNumber(value.imag(), ScalarType(), digits);
    return formatNumber(value.real(), ScalarType(), digits) +
           (imaginary.starts_with('-') ? "" : "+") + imaginary + "j";
  }
  Number real = value.real();
  if (std::isnan(real))
    return "nan";
  std::string text;
  raw_string_ostream(text) << (type.isFloat() ? format("%.*Lg", digits, real)
                                              : format("%.*Lf", 0, real));
  return text;
}

} // namespace mps
