// One number of any element type, as the reference computes with it.

#ifndef MPS_DIALECT_REFERENCE_ELEMENT_H
#define MPS_DIALECT_REFERENCE_ELEMENT_H

#include "mlir/IR/BuiltinTypes.h"

#include <complex>

namespace mps {

/// Floats are doubles and integers have 64 bits, which wrap. A bool is the
/// unsigned 0 or 1. The operands of an operator must be of one kind, except
/// that a plain C++ number takes the kind of the other.
class Element {
public:
  enum class Kind : uint8_t { Signed, Unsigned, Real, Complex };
  using Complex = std::complex<double>;

  static Kind getKind(mlir::Type type);

  Element(bool value) : kind(Kind::Unsigned), bits(value) {}
  Element(int value) : kind(Kind::Signed), bits(value) {}
  Element(int64_t value) : kind(Kind::Signed), bits(value) {}
  Element(uint64_t value) : kind(Kind::Unsigned), bits(value) {}
  Element(double value) : kind(Kind::Real), number(value) {}
  Element(Complex value) : kind(Kind::Complex), number(value) {}

  Kind getKind() const { return kind; }
  bool isInteger() const { return kind <= Kind::Unsigned; }
  bool isComplex() const { return kind == Kind::Complex; }
  bool isNaN() const {
    return std::isnan(number.real()) || std::isnan(number.imag());
  }
  bool isTrue() const { return bits != 0 || number != 0.0; }

  double real() const { return isInteger() ? widenInteger() : number.real(); }
  Complex complex() const { return isComplex() ? number : real(); }
  /// An integer's two's complement bits.
  uint64_t getBits() const { return bits; }
  /// An integer as an index, where a huge unsigned one stays huge.
  int64_t index() const;

  /// Converts as mps.cast does, but leaves a float unrounded.
  Element to(mlir::Type type) const;
  /// The nearest value of a float or complex type, with ties to even.
  Element roundTo(mlir::Type type) const;

  friend Element operator+(Element x, Element y);
  friend Element operator-(Element x, Element y);
  friend Element operator*(Element x, Element y);
  /// Integers truncate, and give 0 when divided by 0.
  friend Element operator/(Element x, Element y);
  friend Element operator-(Element x);
  friend bool operator==(Element x, Element y);
  friend std::partial_ordering operator<=>(Element x, Element y);

private:
  Element(Kind kind, uint64_t bits) : kind(kind), bits(bits) {}

  double widenInteger() const;
  template <typename Operation>
  static Element combine(Element x, Element y, Operation operation);

  Kind kind;
  uint64_t bits = 0;
  Complex number;
};

/// To the nearest value of a float type, with ties to even.
class Rounding {
public:
  explicit Rounding(mlir::FloatType type);
  double operator()(double x) const;

private:
  const llvm::fltSemantics *semantics;
  double smallestNormal, largest, spacingRatio;
};

/// These give NaN if either operand is NaN, and put -0 below +0.
Element maximum(Element x, Element y);
Element minimum(Element x, Element y);

/// These ignore a single NaN.
Element maximumNumber(Element x, Element y);
Element minimumNumber(Element x, Element y);

} // namespace mps

#endif // MPS_DIALECT_REFERENCE_ELEMENT_H
