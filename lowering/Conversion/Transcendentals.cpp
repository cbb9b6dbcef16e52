// The polynomials are minimax fits of the stated function and interval, with
// each coefficient rounded to f32 before the later ones were fitted.

#include "lowering/Conversion/Transcendentals.h"

#include "mlir/Dialect/Math/IR/Math.h"

#include <numbers>

using namespace mlir;

namespace mps {

namespace {

/// fraction * 2^exponent. A factor applied to the fraction keeps its precision
/// where the exponential alone would be subnormal.
struct Exponential {
  Scalar fraction;
  Scalar exponent;

  Scalar scale(Scalar value) const {
    auto getPower = [&](Scalar n) {
      return ((n + 127) << 23).bitcast(value.getType());
    };
    // Two steps reach both the subnormals and the overflow to infinity.
    Scalar half = exponent >> 1;
    return value * getPower(half) * getPower(exponent - half);
  }
  Scalar get() const { return scale(fraction); }
  Scalar times(Scalar factor) const { return scale(fraction * factor); }
};

} // namespace

/// exp(x + correction), for |x| <= 170 and a correction within rounding of x.
static Exponential splitExp(Scalar x, std::optional<Scalar> correction = {}) {
  // Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits.
  constexpr double roundingBias = 12582912.0;
  constexpr double ln2High = 0.693145751953125;
  Scalar biased =
      fma(x, x.constant(std::numbers::log2e), x.constant(roundingBias));
  Scalar n = biased - roundingBias;
  Scalar r = fma(n, x.constant(-ln2High), x);
  r = fma(n, x.constant(ln2High - std::numbers::ln2), r);
  if (correction)
    r = r + *correction;
  // exp(r) for |r| <= ln(2) / 2.
  return {polynomial(r, {1, 1, 0.49999994, 0.166665211, 0.0416682772,
                         0.00836868677, 0.00138198235}),
          biased.bitcast(x.getBuilder().getI32Type()) -
              std::bit_cast<int32_t>(static_cast<float>(roundingBias))};
}

Scalar exp(Scalar x) { return splitExp(atLeast(atMost(x, 90), -110)).get(); }

Scalar erf(Scalar x) {
  // erf(x) / x - 1, in x^2 on [0, 1].
  Scalar near = fma(
      x,
      polynomial(x * x, {0.128379166, -0.37612626, 0.112835787, -0.0268533472,
                         0.0051871622, -0.00079978531, 7.80690316e-05}),
      x);
  // log(erfc(x)), in x - 1 for x in [1, 4], weighted by erfc(x).
  Scalar logTail =
      polynomial(atMost(abs(x), 4) - 1,
                 {-1.84960556, -2.63896298, -0.843168676, -0.0412792936,
                  0.0094845295, -0.00150612753, 9.6969874e-05});
  Scalar far = (1 - splitExp(logTail).get()).apply<math::CopySignOp>(x);
  return select(abs(x) < 1, near, far);
}

/// factor * sigmoid(x), from exp(-|x|), which cannot overflow.
static Scalar scaledSigmoid(Scalar x, Scalar factor) {
  Exponential decay = splitExp(atLeast(-abs(x), -170));
  Scalar quotient = factor / (1 + decay.get());
  // Past the clamp, only an infinite factor is not lost: it gives NaN.
  Scalar tail = select(x < -170, factor * 0, decay.times(quotient));
  return select(x < 0, tail, quotient);
}

Scalar sigmoid(Scalar x) { return scaledSigmoid(x, x.constant(1)); }

Scalar swish(Scalar x) { return scaledSigmoid(x, x); }

/// Works from the normal tail t * Phi(-t), since 1 + erf cancels for x < 0.
Scalar gelu(Scalar x) {
  Scalar t = atMost(abs(x), 15);
  Scalar q = t / (t + 2);
  // One step of refinement takes back the rounding of t + 2.
  q = fma(fma(-q, t, fma(q, t.constant(-2), t)),
          fma(q, t.constant(-0.5), t.constant(0.5)), q);
  // (t + 2) * Phi(-t) * exp(t^2 / 2), in q - 1/2 for t in [0, 15].
  Scalar ratio = polynomial(q - 0.5, {0.672407985, -0.662808895, 0.1151933,
                                      0.293763101, -0.00771662639, -0.215922162,
                                      -0.121156223, 0.112508476, 0.185971335,
                                      0.0169081707, -0.0789149031});
  Scalar negativeHalf = t * -0.5;
  Scalar exponent = negativeHalf * t;
  Scalar tail =
      splitExp(exponent, fma(negativeHalf, t, -exponent)).times(q * ratio);
  // x * 0 keeps the formula's NaN at minus infinity.
  return select(x < 0, x * 0, x) - tail;
}

} // namespace mps
