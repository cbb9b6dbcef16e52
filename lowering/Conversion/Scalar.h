// Scalar arithmetic in the notation of C++, for the bodies of Linalg ops.

#ifndef MPS_LOWERING_CONVERSION_SCALAR_H
#define MPS_LOWERING_CONVERSION_SCALAR_H

#include "dialect/IR/Extent.h"
#include "mlir/IR/Builders.h"

namespace mps {

/// A float, integer or index value, with the signedness that Linalg's types
/// lack. Operators build ops at the builder's insertion point. Integer
/// arithmetic wraps, and nothing traps.
class Scalar {
public:
  Scalar(mlir::ImplicitLocOpBuilder &builder, mlir::Value value,
         bool isUnsigned = false)
      : builder(&builder), value(value), hasNoSign(isUnsigned) {}

  operator mlir::Value() const { return value; }
  mlir::Type getType() const { return value.getType(); }
  mlir::ImplicitLocOpBuilder &getBuilder() const { return *builder; }
  bool isFloat() const { return llvm::isa<mlir::FloatType>(getType()); }
  bool isUnsigned() const { return hasNoSign || getType().isInteger(1); }

  /// A constant of this value's type.
  Scalar constant(double number) const;
  Scalar constant(const llvm::APInt &number) const;
  /// The same in every element, though perhaps not in every run.
  Scalar constantOf(const Extent &number) const;

  /// Builds `Op` on this value and `others`, keeping the signedness.
  template <typename Op, typename... Others>
  Scalar apply(Others... others) const {
    return with(Op::create(*builder, value, mlir::Value(others)...));
  }

  /// Converts as mps.cast does. `type` may be signed or unsigned, or index.
  Scalar to(mlir::Type type) const;
  Scalar bitcast(mlir::Type type) const;

  Scalar with(mlir::Value other) const { return {*builder, other, hasNoSign}; }

private:
  mlir::ImplicitLocOpBuilder *builder;
  mlir::Value value;
  bool hasNoSign;
};

/// True for a float with fewer bits than f32.
bool isNarrow(mlir::Type type);

/// `type` as Linalg holds it, and likewise for a tensor's elements: without
/// signedness, and a complex number as an integer (see ComplexScalar.h).
mlir::Type getSignless(mlir::Type type);

/// A constant of a type that may be signed or unsigned, or index.
Scalar makeScalar(mlir::ImplicitLocOpBuilder &builder, mlir::Type type,
                  double number);

Scalar operator-(Scalar x);
Scalar operator!(Scalar x);

#define MPS_SCALAR_OPERATOR(symbol)                                            \
  Scalar operator symbol(Scalar x, Scalar y);                                  \
  inline Scalar operator symbol(Scalar x, double y) {                          \
    return x symbol x.constant(y);                                             \
  }                                                                            \
  inline Scalar operator symbol(Scalar x, const Extent &y) {                   \
    return x symbol x.constantOf(y);                                           \
  }                                                                            \
  inline Scalar operator symbol(double x, Scalar y) {                          \
    return y.constant(x) symbol y;                                             \
  }
MPS_SCALAR_OPERATOR(+)
MPS_SCALAR_OPERATOR(-)
MPS_SCALAR_OPERATOR(*)
/// An integer divided by zero gives zero.
MPS_SCALAR_OPERATOR(/)
MPS_SCALAR_OPERATOR(&)
MPS_SCALAR_OPERATOR(|)
MPS_SCALAR_OPERATOR(<<)
MPS_SCALAR_OPERATOR(>>)
MPS_SCALAR_OPERATOR(==)
MPS_SCALAR_OPERATOR(!=)
MPS_SCALAR_OPERATOR(<)
MPS_SCALAR_OPERATOR(<=)
MPS_SCALAR_OPERATOR(>)
MPS_SCALAR_OPERATOR(>=)
#undef MPS_SCALAR_OPERATOR

Scalar select(Scalar condition, Scalar ifTrue, Scalar ifFalse);
Scalar fma(Scalar x, Scalar y, Scalar addend);
Scalar abs(Scalar x);
Scalar sqrt(Scalar x);

Scalar floor(Scalar x);
Scalar rint(Scalar x);
Scalar copySign(Scalar x, Scalar sign);
Scalar isNaN(Scalar x);
/// Makes any NaN the positive quiet one with no payload.
Scalar canonicalizeNaN(Scalar x);
Scalar hasSignBit(Scalar x);
/// -1, 0 or 1, and 0 for NaN.
Scalar sign(Scalar x);

/// The coefficients start with the constant term.
Scalar polynomial(Scalar x, llvm::ArrayRef<double> coefficients);

/// These give NaN if either operand is NaN, and put -0 below +0.
Scalar maximum(Scalar x, Scalar y);
Scalar minimum(Scalar x, Scalar y);

/// These ignore a single NaN.
Scalar maximumNumber(Scalar x, Scalar y);
Scalar minimumNumber(Scalar x, Scalar y);

/// The row-major offset of `position` in `shape`.
Scalar getOffset(mlir::ImplicitLocOpBuilder &builder,
                 llvm::ArrayRef<Scalar> position, const Extents &shape);

/// These leave a NaN as it is.
Scalar atMost(Scalar x, Scalar limit);
Scalar atMost(Scalar x, double limit);
Scalar atLeast(Scalar x, double limit);

/// 0 <= index < extent.
Scalar isWithin(Scalar index, const Extent &extent);

/// Evaluates `compute` only where `condition` holds.
Scalar selectLazily(Scalar condition, llvm::function_ref<Scalar()> compute,
                    Scalar otherwise);

} // namespace mps

#endif // MPS_LOWERING_CONVERSION_SCALAR_H
