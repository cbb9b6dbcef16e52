#include "lowering/Conversion/DoubleMath.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include <numbers>

using namespace mlir;
using namespace std::numbers;

namespace mps::f64 {

/// The first `count` terms of a power series.
static Scalar series(Scalar x, int count, double (*coefficient)(int)) {
  return polynomial(x, llvm::map_to_vector(llvm::seq(count), coefficient));
}

static double getInverseFactorial(int n) {
  return n == 0 ? 1 : getInverseFactorial(n - 1) / n;
}

/// exp(x) as power * (1 + rest).
static std::pair<Scalar, Scalar> splitExp(Scalar x) {
  // Adding 1.5 * 2^52 rounds to an integer and leaves it in the low bits.
  constexpr double roundingBias = 0x1.8p52;
  x = atLeast(atMost(x, 300), -300);
  Scalar biased = fma(x, x.constant(log2e), x.constant(roundingBias));
  Scalar r = fma(biased - roundingBias, x.constant(-ln2), x);
  Scalar power = ((biased.bitcast(x.getBuilder().getI64Type()) + 1023) << 52)
                     .bitcast(x.getType());
  return {power,
          r * series(r, 10, [](int n) { return getInverseFactorial(n + 1); })};
}

Scalar exp(Scalar x) {
  auto [power, rest] = splitExp(x);
  return fma(power, rest, power);
}

Scalar expm1(Scalar x) {
  auto [power, rest] = splitExp(x);
  return fma(power, rest, power - 1);
}

Scalar log(Scalar x) {
  // x = m * 2^exponent, with m between sqrt(1/2) and sqrt(2).
  ImplicitLocOpBuilder &builder = x.getBuilder();
  Scalar bits = x.bitcast(builder.getI64Type());
  Scalar exponent =
      (bits - x.constant(sqrt2 / 2).bitcast(bits.getType())) >> 52;
  Scalar m = (bits - (exponent << 52)).bitcast(x.getType());
  Scalar s = (m - 1) / (m + 1);
  Scalar result =
      fma(exponent.to(builder.getI32Type()).to(x.getType()), x.constant(ln2),
          s * series(s * s, 8, [](int n) { return 2.0 / (2 * n + 1); }));
  result = select(x < HUGE_VAL, result, x);
  return select(x <= 0, select(x == 0, x.constant(-HUGE_VAL), x.constant(NAN)),
                result);
}

Scalar log1p(Scalar x) {
  return select(abs(x) < 1e-5, x * (1 - x * 0.5), log(1 + x));
}

/// The special cases are those of C.
Scalar pow(Scalar x, Scalar y) {
  Scalar one = x.constant(1);
  Scalar size = select((abs(x) == 1) | (y == 0), one, exp(y * log(abs(x))));
  Scalar isInteger = floor(y) == y;
  Scalar isOdd = isInteger & (floor(y * 0.5) != y * 0.5);
  Scalar isUndefined = (x < 0) & (((x > -HUGE_VAL) & !isInteger) | isNaN(y));
  return select(isUndefined, x.constant(NAN),
                select(isOdd, copySign(size, x), size));
}

SineAndCosine sincos(Scalar x) {
  // 2 / pi in pieces of 26 bits, whose products with an f32 are exact. Whole
  // turns are dropped from each product, so nothing is lost to cancellation.
  static constexpr auto pieces =
      std::to_array<double>({0x28be60d, 0x2e4e441, 0x14a7f09, 0x357d1f5,
                             0xd37703, 0x1b62959, 0x24f10e4, 0x41fe51});
  auto dropTurns = [](Scalar quarters) {
    return fma(rint(quarters * 0.25), quarters.constant(-4), quarters);
  };
  Scalar size = abs(x);
  Scalar quadrant = x.constant(0), fraction = x.constant(0);
  for (auto [i, piece] : llvm::enumerate(pieces)) {
    Scalar sum =
        fraction +
        dropTurns(size * std::ldexp(piece, -26 * static_cast<int>(i + 1)));
    Scalar whole = rint(sum);
    quadrant = quadrant + whole;
    fraction = sum - whole;
  }
  quadrant = dropTurns(quadrant);

  Scalar r = fraction * (pi / 2);
  Scalar square = -(r * r);
  Scalar s = r * series(square, 7,
                        [](int n) { return getInverseFactorial(2 * n + 1); });
  Scalar c =
      series(square, 7, [](int n) { return getInverseFactorial(2 * n); });
  Scalar isEven = abs(quadrant) != 1;
  Scalar evenSign = 1 - abs(quadrant);
  return {select(isEven, s * evenSign, c * quadrant) *
              copySign(x.constant(1), x),
          select(isEven, c * evenSign, -s * quadrant)};
}

Scalar atan2(Scalar y, Scalar x) {
  Scalar isSteep = abs(y) > abs(x);
  Scalar low = select(isSteep, abs(x), abs(y));
  Scalar high = select(isSteep, abs(y), abs(x));
  // Two zeros or two infinities would divide to NaN.
  Scalar t = select(low == high, atMost(low * 0x1p1000, 1), low / high);
  Scalar isFar = t > sqrt2 - 1;
  t = select(isFar, (t - 1) / (t + 1), t);
  Scalar angle =
      t * series(-(t * t), 14, [](int n) { return 1.0 / (2 * n + 1); });
  angle = select(isFar, angle + pi / 4, angle);
  angle = select(isSteep, pi / 2 - angle, angle);
  return copySign(select(hasSignBit(x), pi - angle, angle), y);
}

Scalar sinh(Scalar x) {
  Scalar e = expm1(abs(x));
  return copySign((e + e / (e + 1)) * 0.5, x);
}

Scalar cosh(Scalar x) {
  Scalar e = exp(abs(x));
  return (e + 1 / e) * 0.5;
}

Scalar tanh(Scalar x) {
  Scalar e = expm1(2 * abs(x));
  return copySign(e / (e + 2), x);
}

Scalar asinh(Scalar x) {
  Scalar size = log1p(abs(x) + x * x / (1 + sqrt(1 + x * x)));
  return select(abs(x) == HUGE_VAL, x, copySign(size, x));
}

Scalar acosh(Scalar x) {
  return select(x < 1, x.constant(NAN), log(x + sqrt(x * x - 1)));
}

Scalar atanh(Scalar x) {
  return copySign(log1p(2 * abs(x) / (1 - abs(x))) * 0.5, x);
}

} // namespace mps::f64
