// In Linalg a complex number is an integer that holds the bits of both parts,
// so everything that only moves elements works on it unchanged.

#ifndef MPS_LOWERING_CONVERSION_COMPLEXSCALAR_H
#define MPS_LOWERING_CONVERSION_COMPLEXSCALAR_H

#include "lowering/Conversion/Scalar.h"

namespace mps {

/// A complex number, taken apart to compute with. The parts are f64, in which
/// the plain formulas neither overflow nor cancel.
struct ComplexScalar {
  Scalar re, im;

  /// `type` is the complex type that `bits` stands for. A real `type` gives an
  /// imaginary part of 0.
  static ComplexScalar unpack(Scalar bits, mlir::Type type);
  /// Converts as mps.cast does, also to a real type.
  Scalar pack(mlir::Type type) const;

  static ComplexScalar ofReal(Scalar re) { return {re, re.constant(0)}; }
  ComplexScalar scale(Scalar factor) const {
    return {re * factor, im * factor};
  }
  ComplexScalar scale(double factor) const {
    return scale(re.constant(factor));
  }
  Scalar getNorm() const { return re * re + im * im; }
  Scalar isZero() const { return (re == 0) & (im == 0); }
};

ComplexScalar operator+(ComplexScalar x, ComplexScalar y);
ComplexScalar operator-(ComplexScalar x, ComplexScalar y);
ComplexScalar operator*(ComplexScalar x, ComplexScalar y);
ComplexScalar operator/(ComplexScalar x, ComplexScalar y);
ComplexScalar select(Scalar condition, ComplexScalar ifTrue,
                     ComplexScalar ifFalse);

} // namespace mps

#endif // MPS_LOWERING_CONVERSION_COMPLEXSCALAR_H
