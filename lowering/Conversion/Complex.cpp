#include "dialect/IR/ComplexOps.h"
#include "lowering/Conversion/DoubleMath.h"
#include "lowering/Conversion/Lowerings.h"

#include <numbers>

using namespace mlir;

namespace mps {

using Complex = ComplexScalar;

static Complex exp(Complex z) {
  auto [sine, cosine] = f64::sincos(z.im);
  return Complex{cosine, sine}.scale(f64::exp(z.re));
}

static Complex log(Complex z) {
  // Near the unit circle, the norm less 1 is what carries the digits.
  Scalar larger = maximum(abs(z.re), abs(z.im));
  Scalar smaller = minimum(abs(z.re), abs(z.im));
  Scalar near = f64::log1p((larger - 1) * (larger + 1) + smaller * smaller);
  return {select(larger < 0.5, f64::log(z.getNorm()), near) * 0.5,
          f64::atan2(z.im, z.re)};
}

static Complex sqrt(Complex z) {
  Scalar larger = sqrt((sqrt(z.getNorm()) + abs(z.re)) * 0.5);
  Scalar smaller = select(larger == 0, larger, abs(z.im) / (2 * larger));
  Scalar isLeft = z.re < 0;
  return {select(isLeft, smaller, larger),
          copySign(select(isLeft, larger, smaller), z.im)};
}

static Complex invert(Complex z) {
  return Complex::ofReal(z.re.constant(1)) / z;
}

static Complex power(Complex x, Complex y) {
  Complex special = Complex::ofReal(y.isZero().to(x.re.getType()));
  return select(x.isZero() | y.isZero(), special, exp(y * log(x)));
}

static Complex sinh(Complex z) {
  auto [sine, cosine] = f64::sincos(z.im);
  return {f64::sinh(z.re) * cosine, f64::cosh(z.re) * sine};
}

static Complex cosh(Complex z) {
  auto [sine, cosine] = f64::sincos(z.im);
  return {f64::cosh(z.re) * cosine, f64::sinh(z.re) * sine};
}

static Complex tanh(Complex z) {
  auto [sine, cosine] = f64::sincos(z.im);
  Scalar s = f64::sinh(z.re);
  return Complex{s * f64::cosh(z.re), sine * cosine}.scale(
      1 / (s * s + cosine * cosine));
}

static Complex timesI(Complex z) { return {-z.im, z.re}; }
static Complex overI(Complex z) { return {z.im, -z.re}; }

namespace {

struct Row {
  StringLiteral mnemonic;
  LoweringTable::ComplexFormula formula;
};

} // namespace

using Z = ArrayRef<Complex>;
using namespace std::numbers;

static constexpr auto rows = std::to_array<Row>({
    {"absolute", [](Z z) { return Complex::ofReal(sqrt(z[0].getNorm())); }},
    {"absolute_square", [](Z z) { return Complex::ofReal(z[0].getNorm()); }},
    {"negative", [](Z z) { return z[0].scale(-1); }},
    {"sign", [](Z z) { return Complex{sign(z[0].re), sign(z[0].im)}; }},
    {"square", [](Z z) { return z[0] * z[0]; }},
    {"square_root", [](Z z) { return sqrt(z[0]); }},
    {"reciprocal_square_root", [](Z z) { return invert(sqrt(z[0])); }},
    {"reciprocal", [](Z z) { return invert(z[0]); }},
    {"exponent", [](Z z) { return exp(z[0]); }},
    {"exponent_base_2", [](Z z) { return exp(z[0].scale(ln2)); }},
    {"exponent_base_10", [](Z z) { return exp(z[0].scale(ln10)); }},
    {"logarithm", [](Z z) { return log(z[0]); }},
    {"logarithm_base_2", [](Z z) { return log(z[0]).scale(log2e); }},
    {"logarithm_base_10", [](Z z) { return log(z[0]).scale(log10e); }},
    {"sin", [](Z z) { return overI(sinh(timesI(z[0]))); }},
    {"cos", [](Z z) { return cosh(timesI(z[0])); }},
    {"tan", [](Z z) { return overI(tanh(timesI(z[0]))); }},
    {"sinh", [](Z z) { return sinh(z[0]); }},
    {"cosh", [](Z z) { return cosh(z[0]); }},
    {"tanh", [](Z z) { return tanh(z[0]); }},
    {"add", [](Z z) { return z[0] + z[1]; }},
    {"subtract", [](Z z) { return z[0] - z[1]; }},
    {"multiply", [](Z z) { return z[0] * z[1]; }},
    {"divide", [](Z z) { return z[0] / z[1]; }},
    {"divide_no_nan",
     [](Z z) {
       return select(z[1].isZero(), Complex::ofReal(z[1].getNorm()),
                     z[0] / z[1]);
     }},
    {"power", [](Z z) { return power(z[0], z[1]); }},
    {"equal",
     [](Z z) {
       return Complex::ofReal((z[0].re == z[1].re) & (z[0].im == z[1].im));
     }},
    {"not_equal",
     [](Z z) {
       return Complex::ofReal((z[0].re != z[1].re) | (z[0].im != z[1].im));
     }},
    {"cast", [](Z z) { return z[0]; }},
    {"real_part", [](Z z) { return z[0]; }},
    {"imaginary_part", [](Z z) { return Complex::ofReal(z[0].im); }},
    {"create_complex", [](Z z) { return Complex{z[0].re, z[1].re}; }},
    {"conjugate", [](Z z) { return Complex{z[0].re, -z[0].im}; }},
});

static Value lowerReinterpretCast(LoweringBuilder &builder,
                                  ReinterpretCastOp op) {
  Value input = builder.get(op.getInput());
  int64_t from = getBitWidth(elementTypeOf(input));
  int64_t to = getBitWidth(elementTypeOf(op));
  Type bitsType =
      builder.getIntegerType(std::max(from, to), /*isSigned=*/false);
  auto getBits = [&](Scalar x) {
    return x.bitcast(builder.getIntegerType(from, /*isSigned=*/false))
        .to(bitsType);
  };
  auto fromBits = [&](Scalar bits) {
    return bits.to(builder.getIntegerType(to))
        .bitcast(getSignless(elementTypeOf(op)));
  };

  // Each row holds the narrow elements of one wide element, lowest first.
  Extent count = from < to ? sizeOf(op) : sizeOf(input);
  int64_t ratio = std::max(from, to) / std::min(from, to);
  Value rows = builder.reshape(input, {count, from < to ? ratio : 1});
  Value result;
  if (from >= to) {
    result = builder.map({count, ratio}, rows, [&](ArrayRef<Scalar> x) {
      return fromBits(getBits(x[0]) >> (builder.index(1) * to).to(bitsType));
    });
  } else {
    SmallVector<Value> columns;
    for (int64_t column : llvm::seq(ratio))
      columns.push_back(builder.slice(rows, 1, column, 1));
    result = builder.map({count, 1}, columns, [&](ArrayRef<Scalar> x) {
      Scalar bits = getBits(x[0]);
      for (int64_t column = 1; column < ratio; ++column)
        bits = bits | (getBits(x[column]) << column * from);
      return fromBits(bits);
    });
  }
  return builder.reshape(result, extentsOf(op));
}

void addComplexLowerings(LoweringTable &table) {
  for (const Row &row : rows)
    table.addComplex(row.mnemonic, row.formula);
  table.add(lowerReinterpretCast);
}

} // namespace mps
