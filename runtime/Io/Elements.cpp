#include "runtime/Io/Elements.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <stdexcept>

namespace mps {

static constexpr int doubleFractionBits = 52;

static uint64_t getMask(int bitCount) { return UINT64_MAX >> (64 - bitCount); }

static double getPowerOfTwo(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023)
                               << doubleFractionBits);
}

static int getLowestExponent(const ElementFacts &facts) {
  return 2 - (1 << (facts.bitWidth - facts.fractionBits - 2));
}

/// The first code past the finite ones. It is an infinity, or in f8E4M3FN NaN.
static uint64_t getOverflowCode(const ElementFacts &facts) {
  uint64_t highest = getMask(facts.bitWidth - 1);
  return facts.type == ElementType::F8E4M3FN
             ? highest
             : highest & ~getMask(facts.fractionBits);
}

static double decodeNarrowFloat(const ElementFacts &facts, uint64_t code) {
  uint64_t magnitude = code & getMask(facts.bitWidth - 1);
  int steps = std::max<int>(magnitude >> facts.fractionBits, 1) - 1;
  double value =
      magnitude >= getOverflowCode(facts)
          ? std::bit_cast<double>(
                std::bit_cast<uint64_t>(HUGE_VAL) |
                magnitude << (doubleFractionBits - facts.fractionBits))
          : static_cast<int>(magnitude - (steps << facts.fractionBits)) *
                getPowerOfTwo(getLowestExponent(facts) + steps -
                              facts.fractionBits);
  return magnitude == code ? value : -value;
}

static uint64_t encodeNarrowFloat(const ElementFacts &facts, Number number) {
  auto value = static_cast<double>(number);
  auto bits = std::bit_cast<uint64_t>(value);
  uint64_t sign = bits >> 63 << (facts.bitWidth - 1);
  // A NaN keeps the top of its payload.
  if (!std::isfinite(value))
    return sign | getOverflowCode(facts) |
           (bits & getMask(doubleFractionBits)) >>
               (doubleFractionBits - facts.fractionBits);
  // A large integer must not be rounded twice, so an inexact double is odd.
  if (value != number && bits % 2 == 0)
    value = std::nextafter(value, value < number ? HUGE_VAL : -HUGE_VAL);

  int lowest = getLowestExponent(facts);
  int exponent = std::max(std::ilogb(value), lowest);
  // A significand that rounds up to 2 carries into the exponent.
  uint64_t magnitude = ((exponent - lowest) << facts.fractionBits) +
                       std::lrint(std::abs(value) *
                                  getPowerOfTwo(facts.fractionBits - exponent));
  return sign | std::min(magnitude, getOverflowCode(facts));
}

/// These two take a real type.
static Number decode(const ElementFacts &facts, uint64_t code) {
  int spareBits = 64 - facts.bitWidth;
  if (facts.kind == ElementKind::Signed)
    return static_cast<int64_t>(code << spareBits) >> spareBits;
  if (facts.kind != ElementKind::Float)
    return code & getMask(facts.bitWidth);
  if (facts.type == ElementType::F32)
    return std::bit_cast<float>(static_cast<uint32_t>(code));
  return facts.type == ElementType::F64 ? std::bit_cast<double>(code)
                                        : decodeNarrowFloat(facts, code);
}

static uint64_t encode(const ElementFacts &facts, Number value) {
  if (facts.kind == ElementKind::Signed)
    return static_cast<int64_t>(value) & getMask(facts.bitWidth);
  if (facts.kind != ElementKind::Float)
    return static_cast<uint64_t>(value);
  if (facts.type == ElementType::F32)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  return facts.type == ElementType::F64
             ? std::bit_cast<uint64_t>(static_cast<double>(value))
             : encodeNarrowFloat(facts, value);
}

ComplexNumber getElement(TensorView tensor, size_t index) {
  const ElementFacts &part = getFacts(getFacts(tensor.type).part);
  auto load = [&, width = getByteWidth(part.type)](size_t place) {
    uint64_t code = 0;
    std::memcpy(&code, tensor.data + (place * width), width);
    return decode(part, code);
  };
  if (part.type == tensor.type)
    return load(index);
  return {load(2 * index), load((2 * index) + 1)};
}

void setElement(Tensor &tensor, size_t index, ComplexNumber value) {
  ElementType type = tensor.getSpec().type;
  const ElementFacts &part = getFacts(getFacts(type).part);
  auto store = [&, width = getByteWidth(part.type)](size_t place, Number real) {
    uint64_t code = encode(part, real);
    std::memcpy(tensor.data() + (place * width), &code, width);
  };
  store(part.type == type ? index : 2 * index, value.real());
  if (part.type != type)
    store((2 * index) + 1, value.imag());
}

bool canHold(ElementType type, ComplexNumber value) {
  const ElementFacts &facts = getFacts(type);
  Number real = value.real();
  if (facts.part != type)
    return canHold(facts.part, real) && canHold(facts.part, value.imag());
  if (value.imag() != 0)
    return false;
  if (facts.kind == ElementKind::Float) {
    Number rounded = decode(facts, encode(facts, real));
    return std::isfinite(rounded) || rounded == real || std::isnan(real);
  }
  bool isSigned = facts.kind == ElementKind::Signed;
  Number bound = getPowerOfTwo(facts.bitWidth - isSigned);
  return real == std::trunc(real) && real < bound &&
         real >= (isSigned ? -bound : 0);
}

Number getUlp(ElementType type, Number magnitude) {
  if (!isFloat(type))
    return 1;
  const ElementFacts &facts = getFacts(type);
  int exponent = std::max(std::ilogb(magnitude), getLowestExponent(facts));
  return std::ldexp(Number{1}, exponent - facts.fractionBits);
}

Number getLargestFinite(ElementType type) {
  return decode(getFacts(type), getOverflowCode(getFacts(type)) - 1);
}

std::string formatNumber(ComplexNumber value, ElementType type, int digits) {
  if (isComplex(type) || value.imag() != 0) {
    std::string imaginary =
        formatNumber(value.imag(), ElementType::F64, digits);
    return formatNumber(value.real(), ElementType::F64, digits) +
           (imaginary.starts_with('-') ? "" : "+") + imaginary + "j";
  }
  if (std::isnan(value.real()))
    return "nan";
  // The largest f64 has 309 digits.
  std::array<char, 320> text{};
  std::snprintf(text.data(), text.size(), isFloat(type) ? "%.*Lg" : "%.*Lf",
                isFloat(type) ? digits : 0, value.real());
  return text.data();
}

TensorView resolveOpaque(TensorView tensor, ElementType wanted) {
  if (tensor.type == ElementType::Opaque && isStorageOnly(wanted))
    tensor.type = wanted;
  return tensor;
}

bool isAcceptedAs(ElementType given, ElementType wanted) {
  return given == wanted || given == getFacts(wanted).standIn ||
         given == ElementType::F64 || given == ElementType::SI64 ||
         (given == ElementType::F32 &&
          (wanted == ElementType::F16 || wanted == ElementType::F64)) ||
         (given == ElementType::ComplexF64 && isComplex(wanted));
}

Tensor convertTensor(TensorView source, ElementType type) {
  Tensor result({type, source.getSpec().shape});
  // Integers of less than a byte need their spare bits cleared.
  if (type == source.type && (isFloat(type) || !isStorageOnly(type))) {
    std::copy_n(source.data, source.getBytes().size(), result.data());
    return result;
  }
  for (size_t i = 0, count = source.size(); i < count; ++i) {
    ComplexNumber value = getElement(source, i);
    if (!canHold(type, value))
      throw std::invalid_argument(
          "the value " + formatNumber(value, source.type) + " does not fit " +
          std::string(getName(type)));
    setElement(result, i, value);
  }
  return result;
}

} // namespace mps
