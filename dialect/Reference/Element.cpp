#include "dialect/Reference/Element.h"

#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/APFloat.h"

using namespace mlir;

namespace mps {

Element::Kind Element::getKind(Type type) {
  if (isa<IntegerType>(type))
    return type.isSignedInteger() ? Kind::Signed : Kind::Unsigned;
  return isa<ComplexType>(type) ? Kind::Complex : Kind::Real;
}

double Element::widenInteger() const {
  return kind == Kind::Signed ? static_cast<double>(static_cast<int64_t>(bits))
                              : static_cast<double>(bits);
}

int64_t Element::index() const {
  return static_cast<int64_t>(
      kind == Kind::Unsigned ? std::min<uint64_t>(bits, INT64_MAX) : bits);
}

/// Truncates and saturates, and gives 0 for NaN.
static uint64_t convertToInteger(double x, IntegerType type) {
  APSInt result(type.getWidth(), !type.isSigned());
  bool isExact = false;
  APFloat(x).convertToInteger(result, APFloat::rmTowardZero, &isExact);
  return result.extend(65).extractBitsAsZExtValue(64, 0);
}

/// Keeps an odd last bit where a double cannot hold the integer, so that
/// rounding it again gives what rounding once would.
static double convertToDouble(Element x) {
  constexpr uint64_t lowBits = 0x7ff;
  uint64_t bits = x.getBits();
  if (std::abs(x.real()) < 0x1p53 || (bits & lowBits) == 0)
    return x.real();
  bits = (bits & ~lowBits) | (lowBits + 1);
  return x.getKind() == Element::Kind::Signed
             ? static_cast<double>(static_cast<int64_t>(bits))
             : static_cast<double>(bits);
}

Element Element::to(Type type) const {
  auto integer = dyn_cast<IntegerType>(type);
  if (!integer) {
    double value =
        isInteger() && !type.isF64() ? convertToDouble(*this) : real();
    if (isa<ComplexType>(type))
      return Complex(value, number.imag());
    return value;
  }
  if (integer.getWidth() == 1)
    return isTrue();
  uint64_t value = isInteger() ? bits : convertToInteger(real(), integer);
  if (integer.isSigned())
    return llvm::SignExtend64(value, integer.getWidth());
  return value & llvm::maskTrailingOnes<uint64_t>(integer.getWidth());
}

Rounding::Rounding(FloatType type)
    : semantics(&type.getFloatSemantics()),
      smallestNormal(
          APFloat::getSmallestNormalized(*semantics).convertToDouble()),
      largest(APFloat::getLargest(*semantics).convertToDouble()),
      spacingRatio(std::ldexp(
          1, 53 - static_cast<int>(APFloat::semanticsPrecision(*semantics)))) {}

double Rounding::operator()(double x) const {
  if (std::isnan(x) || semantics == &APFloat::IEEEdouble())
    return x;
  if (double size = std::abs(x); size <= largest) {
    // Next to `shift`, doubles lie as far apart as the type's numbers do at x.
    constexpr uint64_t exponentBits = 0x7FFULL << 52;
    double shift = spacingRatio *
                   std::bit_cast<double>(
                       std::bit_cast<uint64_t>(std::max(size, smallestNormal)) &
                       exponentBits);
    return std::copysign((size + shift) - shift, x);
  }
  APFloat value(x);
  bool isInexact = false;
  value.convert(*semantics, APFloat::rmNearestTiesToEven, &isInexact);
  return value.convertToDouble();
}

static double roundDouble(double x, FloatType type) {
  return Rounding(type)(x);
}

Element Element::roundTo(Type type) const {
  if (auto complex = dyn_cast<ComplexType>(type)) {
    auto part = cast<FloatType>(complex.getElementType());
    return Complex(roundDouble(number.real(), part),
                   roundDouble(number.imag(), part));
  }
  return isInteger() ? *this : roundDouble(real(), cast<FloatType>(type));
}

template <typename Operation>
Element Element::combine(Element x, Element y, Operation operation) {
  Kind kind = std::max(x.kind, y.kind);
  if (kind == Kind::Complex)
    return operation(x.complex(), y.complex());
  if (kind == Kind::Real)
    return operation(x.real(), y.real());
  return {kind, operation(x.bits, y.bits)};
}

Element operator+(Element x, Element y) {
  return Element::combine(x, y, std::plus());
}
Element operator-(Element x, Element y) {
  return Element::combine(x, y, std::minus());
}

Element operator*(Element x, Element y) {
  if (!x.isComplex() && !y.isComplex())
    return Element::combine(x, y, std::multiplies());
  // The plain formula, without C's recovery of infinities.
  Element::Complex a = x.complex(), b = y.complex();
  return Element::Complex(a.real() * b.real() - a.imag() * b.imag(),
                          a.real() * b.imag() + a.imag() * b.real());
}

Element operator/(Element x, Element y) {
  Element::Kind kind = std::max(x.kind, y.kind);
  if (kind == Element::Kind::Complex) {
    Element::Complex divisor = y.complex();
    return (x * std::conj(divisor)).number / std::norm(divisor);
  }
  if (kind == Element::Kind::Real)
    return x.real() / y.real();
  if (y.bits == 0)
    return {kind, 0};
  if (kind == Element::Kind::Unsigned)
    return x.bits / y.bits;
  return y.index() == -1 ? -x : x.index() / y.index();
}

Element operator-(Element x) {
  if (x.isInteger())
    return {x.kind, -x.bits};
  return x.isComplex() ? Element(-x.number) : Element(-x.real());
}

bool operator==(Element x, Element y) {
  return x.isInteger() && y.isInteger() ? x.bits == y.bits
                                        : x.complex() == y.complex();
}

std::partial_ordering operator<=>(Element x, Element y) {
  Element::Kind kind = std::max(x.kind, y.kind);
  if (kind == Element::Kind::Signed)
    return x.index() <=> y.index();
  if (kind == Element::Kind::Unsigned)
    return x.bits <=> y.bits;
  return x.real() <=> y.real();
}

Element maximum(Element x, Element y) {
  return x.isNaN() || x > y || (x == y && std::signbit(y.real())) ? x : y;
}

Element minimum(Element x, Element y) {
  return x.isNaN() || x < y || (x == y && std::signbit(x.real())) ? x : y;
}

Element maximumNumber(Element x, Element y) {
  return y.isNaN() ? x : maximum(x.isNaN() ? y : x, y);
}

Element minimumNumber(Element x, Element y) {
  return y.isNaN() ? x : minimum(x.isNaN() ? y : x, y);
}

} // namespace mps
