// CHLO's functions that mps lacks. They are computed in f64, to about 12
// digits.

#include "dialect/Import/StableHlo/Formulas.h"
#include <numbers>

using namespace mlir;

namespace mps::stablehlo {

using std::numbers::inv_sqrtpi;
using std::numbers::pi;

/// The coefficients start with the constant term.
static Term getPolynomial(Term x, ArrayRef<double> coefficients) {
  Term sum = x.constant(coefficients.back());
  for (double coefficient : llvm::reverse(coefficients.drop_back()))
    sum = sum * x + coefficient;
  return sum;
}

static Term getErfc(Term x) {
  // Laplace's continued fraction, where the subtraction would cancel.
  Term denominator = x;
  for (int k = 40; k > 0; --k)
    denominator = x + k / 2.0 / denominator;
  return select(x < 2, 1 - x.apply("erf"),
                (-x * x).apply("exponent") * inv_sqrtpi / denominator);
}

static Term getInverseErf(Term x) {
  Term size = x.apply("absolute"), rest = 1 - size;
  // Winitzki's estimate is good to three digits, and Halley's steps treble
  // them.
  constexpr double shape = 0.147;
  Term logarithm = log1p(-size) + log1p(size),
       middle = 2 / (pi * shape) + logarithm / 2;
  Term y = select(
      size < 0.01, size / (2 * inv_sqrtpi),
      ((middle * middle - logarithm / shape).apply("square_root") - middle)
          .apply("square_root"));
  for (int step = 0; step < 3; ++step) {
    Term excess = select(size < 0.5, y.apply("erf") - size, rest - getErfc(y)) /
                  (2 * inv_sqrtpi * (-y * y).apply("exponent"));
    y = y - excess / (1 + y * excess);
  }
  y = select(size == 1, x.constant(infinity), y);
  return select(x == 0, x, select(x < 0, -y, y));
}

/// Stirling's series is exact enough from here on.
static constexpr int stirlingStart = 12;

static Term getLogGamma(Term x) {
  Term z = select(x < 0.5, 1 - x, x), isSmall = z < stirlingStart, product = z;
  for (int k = 1; k < stirlingStart; ++k)
    product = product * (z + k);
  Term w = select(isSmall, z + stirlingStart, z);
  Term y = (w - 0.5) * (w.apply("logarithm") - 1) + (std::log(2 * pi) - 1) / 2 +
           getPolynomial(1 / (w * w), {1.0 / 12, -1.0 / 360, 1.0 / 1260,
                                       -1.0 / 1680, 1.0 / 1188}) /
               w -
           select(isSmall, product.apply("logarithm"), 0);
  Term sine = ((x - x.apply("rint")) * pi).apply("sin").apply("absolute");
  y = select(x < 0.5, std::log(pi) - sine.apply("logarithm") - y, y);
  return select(x.apply("is_infinite"), x.constant(infinity),
                select((x != 1) & (x != 2), y, 0));
}

static Term getDigamma(Term x) {
  Term z = select(x < 0.5, 1 - x, x), steps = 1 / z;
  for (int k = 1; k < stirlingStart; ++k)
    steps = steps + 1 / (z + k);
  Term w = z + stirlingStart, fraction = x - x.apply("rint");
  Term y = w.apply("logarithm") - 0.5 / w - steps -
           getPolynomial(1 / (w * w), {0, 1.0 / 12, -1.0 / 120, 1.0 / 252,
                                       -1.0 / 240, 1.0 / 132});
  return select(
      x < 0.5,
      select(fraction != 0, y - pi / (fraction * pi).apply("tan"), NAN), y);
}

/// exp(-|x|) I1(x), by the power series or the asymptotic one.
static Term getScaledBessel(Term x) {
  SmallVector<double> near = {0.5}, far = {1 / std::sqrt(2 * pi)};
  for (int k = 1; k < 40; ++k)
    near.push_back(near.back() / (4.0 * k * (k + 1)));
  for (int k = 1; k < 16; ++k)
    far.push_back(far.back() * ((2 * k - 1) * (2 * k - 1) - 4) / (8.0 * k));
  Term size = x.apply("absolute");
  return select(size < 20,
                x * getPolynomial(x * x, near) * (-size).apply("exponent"),
                x.apply("sign") * getPolynomial(1 / size, far) /
                    size.apply("square_root"));
}

void addSpecialFunctions(RuleTable &table) {
  static constexpr std::pair<StringLiteral, Term (*)(Term)> rows[] = {
      {"chlo.bessel_i1e", getScaledBessel},
      {"chlo.digamma", getDigamma},
      {"chlo.erf_inv", getInverseErf},
      {"chlo.erfc", getErfc},
      {"chlo.lgamma", getLogGamma}};
  for (auto row : rows)
    table[row.first] = {[row](Instruction &op) {
                          require(op.input(0).isFloat(), "needs floats");
                          return row.second(
                              op.input(0).cast(op.builder.getF64Type()));
                        },
                        RuleKind::Elementwise};
}

} // namespace mps::stablehlo
