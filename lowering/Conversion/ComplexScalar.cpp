#include "lowering/Conversion/ComplexScalar.h"

#include "dialect/IR/Dialect.h"

using namespace mlir;

namespace mps {

ComplexScalar ComplexScalar::unpack(Scalar bits, Type type) {
  ImplicitLocOpBuilder &builder = bits.getBuilder();
  Type f64 = builder.getF64Type();
  if (!isa<ComplexType>(type))
    return ofReal(bits.to(type).to(f64));
  Type part = getPartType(type);
  unsigned width = getBitWidth(part);
  auto getPart = [&](Scalar low) {
    return low.to(builder.getIntegerType(width)).bitcast(part).to(f64);
  };
  return {getPart(bits), getPart(bits >> width)};
}

Scalar ComplexScalar::pack(Type type) const {
  if (type.isInteger(1))
    return !isZero();
  if (!isa<ComplexType>(type))
    return re.to(type);
  Type part = getPartType(type);
  unsigned width = getBitWidth(part);
  auto getBits = [&](Scalar x) {
    return x.to(part)
        .bitcast(re.getBuilder().getIntegerType(width, /*isSigned=*/false))
        .to(getSignless(type));
  };
  return getBits(re) | (getBits(im) << width);
}

ComplexScalar operator+(ComplexScalar x, ComplexScalar y) {
  return {x.re + y.re, x.im + y.im};
}

ComplexScalar operator-(ComplexScalar x, ComplexScalar y) {
  return {x.re - y.re, x.im - y.im};
}

ComplexScalar operator*(ComplexScalar x, ComplexScalar y) {
  return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
}

ComplexScalar operator/(ComplexScalar x, ComplexScalar y) {
  ComplexScalar product = x * ComplexScalar{y.re, -y.im};
  Scalar norm = y.getNorm();
  return {product.re / norm, product.im / norm};
}

ComplexScalar select(Scalar condition, ComplexScalar ifTrue,
                     ComplexScalar ifFalse) {
  return {select(condition, ifTrue.re, ifFalse.re),
          select(condition, ifTrue.im, ifFalse.im)};
}

} // namespace mps
