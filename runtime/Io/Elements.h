// The values of elements, and conversions between their types.

#ifndef MPS_RUNTIME_IO_ELEMENTS_H
#define MPS_RUNTIME_IO_ELEMENTS_H

#include "runtime/Io/Tensor.h"

#include <complex>
#include <limits>

namespace mps {

/// Holds a real element of any type exactly, 64-bit integers included.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);
using ComplexNumber = std::complex<Number>;

ComplexNumber getElement(TensorView tensor, size_t index);
/// Rounds to the nearest float. An integer must fit.
void setElement(Tensor &tensor, size_t index, ComplexNumber value);
/// For a float: true unless `value` overflows.
bool canHold(ElementType type, ComplexNumber value);

/// The gap between the numbers of `type` around `magnitude`; 1 for integers.
Number getUlp(ElementType type, Number magnitude);
/// Of a real float type.
Number getLargestFinite(ElementType type);

/// Integers in full, floats with `digits` significant digits, and complex
/// numbers as in "1-2j".
std::string formatNumber(ComplexNumber value, ElementType type, int digits = 6);

/// Takes opaque bytes for elements of `wanted`, if it is one of the types that
/// are saved so. Any other view stays as it is.
TensorView resolveOpaque(TensorView tensor, ElementType wanted);

/// Whether an input of the type `wanted` may be given as `given`: itself, its
/// stand-in, one of NumPy's default types, or f32 for f16.
bool isAcceptedAs(ElementType given, ElementType wanted);

/// Copies `source` as `type`. Throws std::invalid_argument for a value that the
/// type cannot hold.
Tensor convertTensor(TensorView source, ElementType type);

} // namespace mps

#endif // MPS_RUNTIME_IO_ELEMENTS_H
