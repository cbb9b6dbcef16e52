#include "lowering/Conversion/Scalar.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace mps {

Type getSignless(Type type) {
  if (auto tensor = dyn_cast<TensorType>(type))
    return tensor.clone(getSignless(tensor.getElementType()));
  if (auto integer = dyn_cast<IntegerType>(type))
    return IntegerType::get(type.getContext(), integer.getWidth());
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
  return convert<arith::BitcastOp>(*this, type);
}

/// Truncates and saturates, and gives 0 for NaN.
static Scalar convertFloatToInteger(Scalar x, Type type) {
  bool isUnsigned = type.isUnsignedInteger();
  unsigned width = getWidth(type);
  double limit = std::ldexp(1.0, static_cast<int>(width) - !isUnsigned);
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

Scalar Scalar::to(Type type) const {
  Type source = getType();
  if (source == getSignless(type))
    return {*builder, value, type.isUnsignedInteger()};

  // 16-bit floats convert only to and from f32.
  Type f32 = builder->getF32Type();
  if (isa<Float16Type, BFloat16Type>(source))
    return convert<arith::ExtFOp>(*this, f32).to(type);
  if (isa<Float16Type, BFloat16Type>(type))
    return convert<arith::TruncFOp>(to(f32), type);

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

Scalar atMost(Scalar x, double limit) {
  Scalar bound = x.constant(limit);
  return select(bound < x, bound, x);
}

Scalar atLeast(Scalar x, double limit) {
  Scalar bound = x.constant(limit);
  return select(bound > x, bound, x);
}

Scalar isWithin(Scalar index, int64_t extent) {
  // A negative index is a huge unsigned one.
  return Scalar(index.getBuilder(), index, /*isUnsigned=*/true) <
         static_cast<double>(extent);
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
