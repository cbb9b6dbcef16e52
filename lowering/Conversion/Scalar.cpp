#include "lowering/Conversion/Scalar.h"

#include "dialect/IR/Dialect.h"
#include "lowering/Sched/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace mps {

bool isNarrow(Type type) {
  return isa<FloatType>(type) && type.getIntOrFloatBitWidth() < 32;
}

Type getSignless(Type type) {
  if (auto tensor = dyn_cast<TensorType>(type))
    return tensor.clone(getSignless(tensor.getElementType()));
  if (isa<IntegerType, ComplexType>(type))
    return IntegerType::get(type.getContext(), getBitWidth(type));
  return type;
}

static unsigned getWidth(Type type) {
  return type.isIndex() ? IndexType::kInternalStorageBitWidth
                        : type.getIntOrFloatBitWidth();
}

Scalar makeScalar(ImplicitLocOpBuilder &builder, Type type, double number) {
  Type signless = getSignless(type);
  TypedAttr attr;
  if (isa<FloatType>(type))
    attr = builder.getFloatAttr(type, number);
  else
    attr = builder.getIntegerAttr(
        signless, APInt(64, static_cast<int64_t>(number), /*isSigned=*/true)
                      .sextOrTrunc(getWidth(type)));
  return {builder, arith::ConstantOp::create(builder, attr),
          type.isUnsignedInteger()};
}

Scalar Scalar::constant(double number) const {
  return with(makeScalar(*builder, getType(), number));
}

Scalar Scalar::constant(const APInt &number) const {
  return with(arith::ConstantOp::create(
      *builder, builder->getIntegerAttr(getType(), number)));
}

template <typename Op>
static Scalar convert(Scalar x, Type type) {
  return {x.getBuilder(),
          Op::create(x.getBuilder(), getSignless(type), Value(x)),
          type.isUnsignedInteger()};
}

Scalar Scalar::bitcast(Type type) const {
  return getType() == getSignless(type)
             ? to(type)
             : convert<arith::BitcastOp>(*this, type);
}

/// Rounds away the low `bitCount` bits of an integer to an odd neighbour. A
/// later, coarser rounding then gives what rounding once would have.
static Scalar roundToOdd(Scalar bits, unsigned bitCount) {
  double unit = std::ldexp(1.0, static_cast<int>(bitCount));
  return select((bits & (unit - 1)) == 0, bits, (bits & -unit) | unit);
}

/// An f32 that rounds to any narrower float as `x` itself does.
static Scalar prepareNarrowing(Scalar x) {
  ImplicitLocOpBuilder &builder = x.getBuilder();
  unsigned width = getWidth(x.getType());
  if (x.getType().isF32() || width <= 16)
    return x.to(builder.getF32Type());
  Type f64 = builder.getF64Type();
  if (!x.isFloat() && width == 64)
    x = select(abs(x.to(f64)) < 0x1p53, x, roundToOdd(x, 11));
  Scalar wide = x.to(f64);
  return roundToOdd(wide.bitcast(builder.getI64Type()), 29)
      .bitcast(f64)
      .to(builder.getF32Type());
}

/// Truncates and saturates, and gives 0 for NaN.
static Scalar convertFloatToInteger(Scalar x, Type type) {
  bool isUnsigned = type.isUnsignedInteger();
  unsigned width = getWidth(type);
  double limit = std::ldexp(1.0, static_cast<int>(width) - !isUnsigned);
  if (width <= 16) {
    // Both ends are floats, so that two instructions bring it between them.
    double lowest = isUnsigned ? 0 : -limit;
    Scalar number = isUnsigned ? x : select(isNaN(x), x.constant(0), x);
    number = select(number > lowest, number, x.constant(lowest));
    number = select(number < limit - 1, number, x.constant(limit - 1));
    return convert<arith::TruncIOp>(
        convert<arith::FPToSIOp>(number, x.getBuilder().getI32Type()), type);
  }
  Scalar inRange =
      select(x < limit, atLeast(x, isUnsigned ? 0 : -limit), x.constant(0));
  Scalar result = isUnsigned ? convert<arith::FPToUIOp>(inRange, type)
                             : convert<arith::FPToSIOp>(inRange, type);
  return select(x >= limit,
                result.constant(isUnsigned ? APInt::getMaxValue(width)
                                           : APInt::getSignedMaxValue(width)),
                result);
}

static Scalar convertInteger(Scalar x, Type type) {
  if (isa<FloatType>(type))
    return x.isUnsigned() ? convert<arith::UIToFPOp>(x, type)
                          : convert<arith::SIToFPOp>(x, type);
  if (type.isIndex() || x.getType().isIndex())
    return x.isUnsigned() ? convert<arith::IndexCastUIOp>(x, type)
                          : convert<arith::IndexCastOp>(x, type);
  if (getWidth(type) < getWidth(x.getType()))
    return convert<arith::TruncIOp>(x, type);
  return x.isUnsigned() ? convert<arith::ExtUIOp>(x, type)
                        : convert<arith::ExtSIOp>(x, type);
}

Scalar Scalar::constantOf(const Extent &number) const {
  if (number.isConstant())
    return constant(static_cast<double>(number.getConstantPart()));
  return with(Scalar(*builder, sched::ExtentOp::create(*builder, number))
                  .to(getType()));
}

Scalar Scalar::to(Type type) const {
  Type source = getType();
  if (source == getSignless(type))
    return {*builder, value, type.isUnsignedInteger()};

  // Narrow floats convert only to and from f32.
  if (isNarrow(source))
    return convert<arith::ExtFOp>(*this, builder->getF32Type()).to(type);
  if (isNarrow(type))
    return convert<arith::TruncFOp>(prepareNarrowing(*this), type);

  Type i64 = builder->getI64Type();
  if (type.isInteger(1))
    return *this != 0;
  if ((source.isIndex() && isa<FloatType>(type)) ||
      (isFloat() && type.isIndex()))
    return to(i64).to(type);
  if (!isFloat())
    return convertInteger(*this, type);
  if (!isa<FloatType>(type))
    return convertFloatToInteger(*this, type);
  return getWidth(type) < getWidth(source)
             ? convert<arith::TruncFOp>(*this, type)
             : convert<arith::ExtFOp>(*this, type);
}

template <typename FloatOp, typename IntegerOp>
static Scalar applyByKind(Scalar x, Scalar y) {
  return x.isFloat() ? x.apply<FloatOp>(y) : x.apply<IntegerOp>(y);
}

Scalar operator+(Scalar x, Scalar y) {
  return applyByKind<arith::AddFOp, arith::AddIOp>(x, y);
}
Scalar operator-(Scalar x, Scalar y) {
  return applyByKind<arith::SubFOp, arith::SubIOp>(x, y);
}
Scalar operator*(Scalar x, Scalar y) {
  return applyByKind<arith::MulFOp, arith::MulIOp>(x, y);
}
Scalar operator-(Scalar x) {
  return x.isFloat() ? x.apply<arith::NegFOp>() : 0 - x;
}

Scalar operator/(Scalar x, Scalar y) {
  if (x.isFloat())
    return x.apply<arith::DivFOp>(y);
  // The divisors that can trap, 0 and -1, give the same as multiplying.
  Scalar isTrivial = x.isUnsigned() ? y == 0 : (y == 0) | (y == -1);
  Scalar divisor = select(isTrivial, y.constant(1), y);
  return select(isTrivial, x * y,
                x.isUnsigned() ? x.apply<arith::DivUIOp>(divisor)
                               : x.apply<arith::DivSIOp>(divisor));
}

Scalar operator!(Scalar x) { return x == 0; }
Scalar operator&(Scalar x, Scalar y) { return x.apply<arith::AndIOp>(y); }
Scalar operator|(Scalar x, Scalar y) { return x.apply<arith::OrIOp>(y); }
Scalar operator<<(Scalar x, Scalar y) { return x.apply<arith::ShLIOp>(y); }
Scalar operator>>(Scalar x, Scalar y) {
  return x.isUnsigned() ? x.apply<arith::ShRUIOp>(y)
                        : x.apply<arith::ShRSIOp>(y);
}

using FloatTest = arith::CmpFPredicate;
using IntegerTest = arith::CmpIPredicate;

static Scalar compare(Scalar x, Scalar y, FloatTest floats,
                      IntegerTest signedIntegers,
                      IntegerTest unsignedIntegers) {
  ImplicitLocOpBuilder &builder = x.getBuilder();
  if (x.isFloat())
    return {builder, arith::CmpFOp::create(builder, floats, x, y)};
  return {builder, arith::CmpIOp::create(builder,
                                         x.isUnsigned() ? unsignedIntegers
                                                        : signedIntegers,
                                         x, y)};
}

Scalar operator==(Scalar x, Scalar y) {
  return compare(x, y, FloatTest::OEQ, IntegerTest::eq, IntegerTest::eq);
}
Scalar operator!=(Scalar x, Scalar y) {
  return compare(x, y, FloatTest::UNE, IntegerTest::ne, IntegerTest::ne);
}
Scalar operator<(Scalar x, Scalar y) {
  return compare(x, y, FloatTest::OLT, IntegerTest::slt, IntegerTest::ult);
}
Scalar operator<=(Scalar x, Scalar y) {
  return compare(x, y, FloatTest::OLE, IntegerTest::sle, IntegerTest::ule);
}
Scalar operator>(Scalar x, Scalar y) { return y < x; }
Scalar operator>=(Scalar x, Scalar y) { return y <= x; }

Scalar select(Scalar condition, Scalar ifTrue, Scalar ifFalse) {
  return ifTrue.with(condition.apply<arith::SelectOp>(ifTrue, ifFalse));
}

Scalar fma(Scalar x, Scalar y, Scalar addend) {
  return x.apply<math::FmaOp>(y, addend);
}

Scalar abs(Scalar x) {
  if (x.isFloat())
    return x.apply<math::AbsFOp>();
  return x.isUnsigned() ? x : select(x < 0, -x, x);
}

Scalar sqrt(Scalar x) { return x.apply<math::SqrtOp>(); }

Scalar polynomial(Scalar x, ArrayRef<double> coefficients) {
  Scalar sum = x.constant(coefficients.back());
  for (double coefficient : llvm::reverse(coefficients.drop_back()))
    sum = fma(sum, x, x.constant(coefficient));
  return sum;
}

Scalar floor(Scalar x) { return x.apply<math::FloorOp>(); }
Scalar rint(Scalar x) { return x.apply<math::RoundEvenOp>(); }
Scalar copySign(Scalar x, Scalar sign) {
  return x.apply<math::CopySignOp>(sign);
}
Scalar isNaN(Scalar x) {
  return compare(x, x, FloatTest::UNO, IntegerTest::ne, IntegerTest::ne);
}

Scalar canonicalizeNaN(Scalar x) {
  return select(isNaN(x), x.constant(NAN), x);
}

Scalar hasSignBit(Scalar x) {
  return (x.isFloat()
              ? x.bitcast(x.getBuilder().getIntegerType(getWidth(x.getType())))
              : x) < 0;
}

Scalar sign(Scalar x) {
  return select(x > 0, x.constant(1),
                select(x < 0, x.constant(-1), x.constant(0)));
}

Scalar maximum(Scalar x, Scalar y) {
  if (x.isFloat())
    return x.apply<arith::MaximumFOp>(y);
  return x.isUnsigned() ? x.apply<arith::MaxUIOp>(y)
                        : x.apply<arith::MaxSIOp>(y);
}

Scalar minimum(Scalar x, Scalar y) {
  if (x.isFloat())
    return x.apply<arith::MinimumFOp>(y);
  return x.isUnsigned() ? x.apply<arith::MinUIOp>(y)
                        : x.apply<arith::MinSIOp>(y);
}

/// `x`, or `other` in place of a NaN.
static Scalar preferNumber(Scalar x, Scalar other) {
  return x.isFloat() ? select(isNaN(x), other, x) : x;
}

Scalar maximumNumber(Scalar x, Scalar y) {
  return maximum(preferNumber(x, y), preferNumber(y, x));
}

Scalar minimumNumber(Scalar x, Scalar y) {
  return minimum(preferNumber(x, y), preferNumber(y, x));
}

Scalar getOffset(ImplicitLocOpBuilder &builder, ArrayRef<Scalar> position,
                 const Extents &shape) {
  Scalar offset = makeScalar(builder, builder.getIndexType(), 0);
  for (auto [index, extent] : llvm::zip(position, shape))
    offset = offset * extent + index;
  return offset;
}

Scalar atMost(Scalar x, Scalar limit) { return select(limit < x, limit, x); }

Scalar atMost(Scalar x, double limit) { return atMost(x, x.constant(limit)); }

Scalar atLeast(Scalar x, double limit) {
  Scalar bound = x.constant(limit);
  return select(bound > x, bound, x);
}

Scalar isWithin(Scalar index, const Extent &extent) {
  // A negative index is a huge unsigned one.
  return Scalar(index.getBuilder(), index, /*isUnsigned=*/true) < extent;
}

Scalar selectLazily(Scalar condition, function_ref<Scalar()> compute,
                    Scalar otherwise) {
  ImplicitLocOpBuilder &builder = condition.getBuilder();
  auto branch = scf::IfOp::create(builder, otherwise.getType(), condition,
                                  /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(builder, Value(compute()));
  builder.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(builder, Value(otherwise));
  return otherwise.with(branch.getResult(0));
}

} // namespace mps
