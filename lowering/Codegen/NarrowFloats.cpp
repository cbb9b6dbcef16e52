#include "lowering/Codegen/NarrowFloats.h"

using namespace mlir;

namespace mps {

namespace {

struct Float8Format {
  explicit Float8Format(FloatType type)
      : droppedBits(24 - type.getFPMantissaWidth()),
        minExponent(APFloat::semanticsMinExponent(type.getFloatSemantics())),
        largestCode(APFloat::getLargest(type.getFloatSemantics())
                        .bitcastToAPInt()
                        .getZExtValue()),
        hasInfinity(APFloat::semanticsHasInf(type.getFloatSemantics())) {}

  /// Scaled by this, a number has the f8's exponent field as an f32.
  double getBiasShift() const { return std::ldexp(1.0, -126 - minExponent); }

  unsigned droppedBits;
  int minExponent;
  /// The next code is infinity, or NaN in a format without one.
  unsigned largestCode;
  bool hasInfinity;
};

} // namespace

static Scalar widenFloat8(Scalar byte, const Float8Format &format) {
  ImplicitLocOpBuilder &builder = byte.getBuilder();
  Scalar code = byte.to(builder.getI32Type()) & 0x7f;
  Scalar size = (code << format.droppedBits).bitcast(builder.getF32Type()) *
                (1 / format.getBiasShift());
  size = select(code > format.largestCode, size.constant(NAN), size);
  if (format.hasInfinity)
    size =
        select(code == format.largestCode + 1, size.constant(HUGE_VAL), size);
  return select(byte < 0, -size, size);
}

static Scalar roundToFloat8(Scalar x, const Float8Format &format) {
  ImplicitLocOpBuilder &builder = x.getBuilder();
  Type i32 = builder.getI32Type();
  // Adding a large enough power of two pushes out the bits that do not fit.
  Scalar size = atMost(abs(x), 0x1p20);
  Scalar exponent = atLeast(size.bitcast(i32) >> 23, format.minExponent + 127);
  Scalar power = ((exponent + format.droppedBits) << 23).bitcast(x.getType());
  Scalar code = ((size + power - power) * format.getBiasShift()).bitcast(i32) >>
                format.droppedBits;
  code = select(isNaN(x), code.constant(0x7f),
                atMost(code, format.largestCode + 1));
  return select(hasSignBit(x), code | 0x80, code).to(builder.getI8Type());
}

Scalar widenBits(Scalar bits, FloatType narrow) {
  ImplicitLocOpBuilder &builder = bits.getBuilder();
  if (narrow.isF16())
    return bits.bitcast(narrow).to(builder.getF32Type());
  if (!narrow.isBF16())
    return widenFloat8(bits, Float8Format(narrow));
  return (bits.to(builder.getI32Type()) << 16).bitcast(builder.getF32Type());
}

Scalar roundToBits(Scalar x, FloatType narrow) {
  ImplicitLocOpBuilder &builder = x.getBuilder();
  if (narrow.isF16())
    return x.to(narrow).bitcast(builder.getI16Type());
  if (!narrow.isBF16())
    return roundToFloat8(x, Float8Format(narrow));
  Scalar bits = x.bitcast(builder.getIntegerType(32, /*isSigned=*/false));
  Scalar nearestEven = bits + 0x7fff + ((bits >> 16) & 1);
  return (select(isNaN(x), bits | 0x400000, nearestEven) >> 16)
      .to(builder.getI16Type());
}

} // namespace mps
