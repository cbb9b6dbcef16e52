// The element types of tensor files and literals.

#ifndef MPS_TOOLS_COMMON_TENSORS_SCALARTYPE_H
#define MPS_TOOLS_COMMON_TENSORS_SCALARTYPE_H

#include "kernels/Base/ElementType.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringRef.h"

#include <complex>

namespace mps {

/// Holds a real element of any type exactly, 64-bit integers included.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);
using ComplexNumber = std::complex<Number>;

/// An ElementType, or one of the types that files have and models do not.
struct ScalarType {
  enum class Kind : uint8_t {
    Bool,
    Signed,
    Unsigned,
    Float,
    BFloat,
    FloatE4M3FN,
    FloatE5M2,
    /// A byte of unknown meaning, as ml_dtypes saves its small types.
    Opaque,
  };

  static ScalarType get(ElementType type);
  /// Takes MLIR's names. Signless integers other than i1 count as signed.
  static std::optional<ScalarType> parse(llvm::StringRef name);

  /// True for complex types too.
  bool isFloat() const { return kind >= Kind::Float && kind < Kind::Opaque; }
  /// True for f8, and for integers of 2 and 4 bits.
  bool isStorageOnly() const {
    return kind != Kind::Bool && bitWidth < (isFloat() ? 16 : 8);
  }
  /// The type of a complex number's parts. A real type is its own.
  ScalarType getPart() const { return {kind, bitWidth}; }
  size_t getByteWidth() const {
    return (bitWidth + size_t{7}) / 8 * (isComplex ? 2 : 1);
  }
  /// The type that stands for this one in a file format that lacks it. It holds
  /// each value exactly. A type that all formats have is its own.
  ScalarType getStandIn() const;
  std::string str() const;

  /// For a float, or the parts of a complex number.
  const llvm::fltSemantics &getSemantics() const;

  /// For a float: true unless `value` overflows.
  bool canHold(ComplexNumber value) const;
  ComplexNumber load(const std::byte *data, size_t index) const;
  /// Rounds to the nearest float. An integer must fit.
  void store(std::byte *data, size_t index, ComplexNumber value) const;

  bool operator==(const ScalarType &) const = default;

  Kind kind = Kind::Float;
  /// Of one part, if the type is complex.
  uint8_t bitWidth = 32;
  bool isComplex = false;
};

/// Integers in full, floats with `digits` significant digits, and complex
/// numbers as in "1-2j".
std::string formatNumber(ComplexNumber value, ScalarType type, int digits = 6);

} // namespace mps

#endif // MPS_TOOLS_COMMON_TENSORS_SCALARTYPE_H
