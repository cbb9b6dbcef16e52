#include "lowering/Conversion/Combiners.h"

#include "lowering/Conversion/ComplexScalar.h"
#include "llvm/ADT/APSInt.h"

using namespace mlir;

namespace mps {

Scalar convertElement(Scalar x, Type from, Type to) {
  if (from != to && (isa<ComplexType>(from) || isa<ComplexType>(to)))
    return ComplexScalar::unpack(x, from).pack(to);
  return x.to(from).to(to);
}

Type getAccumulatorType(Type type, const Extent &count) {
  if (isa<IntegerType>(type) || isProvablyAtMost(count, maxF32Terms))
    return getWideType(type);
  Type f64 = Float64Type::get(type.getContext());
  return isa<ComplexType>(type) ? ComplexType::get(f64) : f64;
}

template <typename Number>
static Number applyArithmetic(ScatterMode mode, Number x, Number y) {
  switch (mode) {
  case ScatterMode::add:
    return x + y;
  case ScatterMode::sub:
    return x - y;
  case ScatterMode::mul:
    return x * y;
  default:
    return x / y;
  }
}

Scalar combine(ScatterMode mode, Type type, Scalar running, Scalar next) {
  if (mode == ScatterMode::set)
    return next;
  if (isa<ComplexType>(type))
    return applyArithmetic(mode, ComplexScalar::unpack(running, type),
                           ComplexScalar::unpack(next, type))
        .pack(type);
  running = running.to(type);
  next = next.to(type);
  if (mode == ScatterMode::min)
    return minimumNumber(running, next);
  if (mode == ScatterMode::max)
    return maximumNumber(running, next);
  return applyArithmetic(mode, running, next);
}

TypedAttr getElementAttr(Type type, double number) {
  if (isa<FloatType>(type))
    return FloatAttr::get(type, number);
  unsigned width = getBitWidth(type);
  if (isa<ComplexType>(type))
    return IntegerAttr::get(getSignless(type),
                            FloatAttr::get(getPartType(type), number)
                                .getValue()
                                .bitcastToAPInt()
                                .zext(width));
  APSInt value(width, /*isUnsigned=*/!type.isSignedInteger());
  bool isExact = false;
  APFloat(number).convertToInteger(value, APFloat::rmTowardZero, &isExact);
  return IntegerAttr::get(getSignless(type), value);
}

} // namespace mps
