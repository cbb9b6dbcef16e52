// Functions of f64 values, good to about 12 digits. That is so far beyond f32
// that textbook formulas on top of them round correctly almost always. They
// vectorise, and expect arguments that came from the range of f32.

#ifndef MPS_LOWERING_CONVERSION_DOUBLEMATH_H
#define MPS_LOWERING_CONVERSION_DOUBLEMATH_H

#include "lowering/Conversion/Scalar.h"

namespace mps::f64 {

Scalar exp(Scalar x);
Scalar expm1(Scalar x);
Scalar log(Scalar x);
Scalar log1p(Scalar x);
Scalar pow(Scalar x, Scalar y);

struct SineAndCosine {
  Scalar sine, cosine;
};
/// Accurate however large `x` is, provided that an f32 can hold it exactly.
SineAndCosine sincos(Scalar x);
Scalar atan2(Scalar y, Scalar x);

Scalar sinh(Scalar x);
Scalar cosh(Scalar x);
Scalar tanh(Scalar x);
Scalar asinh(Scalar x);
Scalar acosh(Scalar x);
Scalar atanh(Scalar x);

} // namespace mps::f64

#endif // MPS_LOWERING_CONVERSION_DOUBLEMATH_H
