#include "dialect/Reference/Evaluators.h"

#include <numbers>

using namespace mlir;

namespace mps {

using X = ArrayRef<Element>;

/// For a function that the standard library has for real and complex numbers.
template <typename Function>
static Element applyInexact(Element x, Function function) {
  return x.isComplex() ? Element(function(x.complex()))
                       : Element(function(x.real()));
}

/// Rounding leaves integers alone.
static Element applyRounding(Element x, double (*round)(double)) {
  return x.isInteger() ? x : round(x.real());
}

static Element absolute(Element x) {
  if (x.isInteger())
    return x < 0 ? -x : x;
  return std::abs(x.complex());
}

static Element sign(Element x) {
  if (x.isComplex())
    return Element::Complex(sign(x.real()).real(),
                            sign(x.complex().imag()).real());
  return static_cast<int>(x > 0) - static_cast<int>(x < 0);
}

static Element modulo(Element x, Element y) {
  if (!x.isInteger())
    return std::fmod(x.real(), y.real());
  return y == 0 ? y : x - x / y * y;
}

static Element floorModulo(Element x, Element y) {
  if (y == 0)
    return 0;
  Element rest = modulo(x, y);
  if (rest == 0)
    return x.isInteger() ? rest : std::copysign(0.0, y.real());
  return (rest < 0) != (y < 0) ? rest + y : rest;
}

static Element power(Element x, Element y) {
  if (x.isComplex())
    return y == 0   ? 1
           : x == 0 ? 0
                    : Element(std::exp((y * std::log(x.complex())).complex()));
  if (!x.isInteger())
    return std::pow(x.real(), y.real());
  // A negative power truncates to 0, unless the base is 1 or -1.
  if (y < 0 && x != 1 && x != -1)
    return 0;
  Element result = 1;
  for (uint64_t bits = y.getBits(); bits != 0; bits >>= 1, x = x * x)
    if (bits & 1)
      result = result * x;
  return result;
}

static uint64_t getShiftCount(Element count, Type type) {
  return count.getBits() % type.getIntOrFloatBitWidth();
}

static Element shiftRight(X x, Type type) {
  uint64_t count = getShiftCount(x[1], type);
  return type.isSignedInteger() ? Element(x[0].index() >> count)
                                : Element(x[0].getBits() >> count);
}

// In a formula, `x` is the first operand, `y` the second and `z` the third.
#define FORMULA(mnemonic, expression)                                          \
  table.addElementwise(mnemonic, [](X all, Type type) -> Element {             \
    [[maybe_unused]] Element x = all.front(), y = all[all.size() > 1],         \
                             z = all.back();                                   \
    return expression;                                                         \
  })
#define INEXACT(mnemonic, expression)                                          \
  FORMULA(mnemonic, applyInexact(x, [](auto v) { return expression; }))

static void addUnary(EvaluatorTable &table) {
  using namespace std::numbers;
  FORMULA("absolute", absolute(x));
  FORMULA("absolute_square", x.isComplex() ? std::norm(x.complex()) : x * x);
  FORMULA("negative", -x);
  FORMULA("sign", sign(x));
  FORMULA("signbit", std::signbit(x.real()));
  FORMULA("square", x * x);
  INEXACT("square_root", std::sqrt(v));
  INEXACT("reciprocal_square_root", 1 / Element(std::sqrt(v)));
  FORMULA("reciprocal", 1 / x);
  INEXACT("exponent", std::exp(v));
  FORMULA("exponent_base_2", x.isComplex()
                                 ? Element(std::exp(x.complex() * ln2))
                                 : std::exp2(x.real()));
  FORMULA("exponent_base_10", x.isComplex()
                                  ? Element(std::exp(x.complex() * ln10))
                                  : std::pow(10, x.real()));
  INEXACT("logarithm", std::log(v));
  INEXACT("logarithm_base_2", std::log(v) * log2e);
  INEXACT("logarithm_base_10", std::log10(v));
  FORMULA("ceil", applyRounding(x, std::ceil));
  FORMULA("floor", applyRounding(x, std::floor));
  FORMULA("round", applyRounding(x, std::round) + 0);
  FORMULA("rint", applyRounding(x, std::nearbyint));
  FORMULA("truncate", applyRounding(x, std::trunc));
  INEXACT("sin", std::sin(v));
  INEXACT("cos", std::cos(v));
  INEXACT("tan", std::tan(v));
  INEXACT("sinh", std::sinh(v));
  INEXACT("cosh", std::cosh(v));
  INEXACT("tanh", std::tanh(v));
  FORMULA("asin", std::asin(x.real()));
  FORMULA("acos", std::acos(x.real()));
  FORMULA("atan", std::atan(x.real()));
  FORMULA("asinh", std::asinh(x.real()));
  FORMULA("acosh", std::acosh(x.real()));
  FORMULA("atanh", std::atanh(x.real()));
  FORMULA("erf", std::erf(x.real()));
  FORMULA("is_finite", std::isfinite(x.real()));
  FORMULA("is_infinite", std::isinf(x.real()));
  FORMULA("is_nan", x.isNaN());
  FORMULA("not", !x.isTrue());
  FORMULA("bitwise_not", ~x.getBits());
  FORMULA("bitwise_popcount",
          std::popcount(x.getBits() << (64 - type.getIntOrFloatBitWidth())));
  FORMULA("cast", x);
}

static void addBinary(EvaluatorTable &table) {
  FORMULA("add", x + y);
  FORMULA("subtract", x - y);
  FORMULA("multiply", x * y);
  FORMULA("divide", x / y);
  FORMULA("divide_no_nan", y == 0 ? 0 : x / y);
  FORMULA("modulo", modulo(x, y));
  FORMULA("floor_modulo", floorModulo(x, y));
  FORMULA("power", power(x, y));
  FORMULA("atan2", std::atan2(x.real(), y.real()));
  FORMULA("maximum", maximumNumber(x, y));
  FORMULA("minimum", minimumNumber(x, y));
  FORMULA("maximum_with_nan_propagation", maximum(x, y));
  FORMULA("minimum_with_nan_propagation", minimum(x, y));
  FORMULA("equal", x == y);
  FORMULA("not_equal", x != y);
  FORMULA("less", x < y);
  FORMULA("less_equal", x <= y);
  FORMULA("greater", x > y);
  FORMULA("greater_equal", x >= y);
  FORMULA("and", x.isTrue() && y.isTrue());
  FORMULA("or", x.isTrue() || y.isTrue());
  FORMULA("xor", x.isTrue() != y.isTrue());
  FORMULA("nand", !(x.isTrue() && y.isTrue()));
  FORMULA("nor", !(x.isTrue() || y.isTrue()));
  FORMULA("xnor", x.isTrue() == y.isTrue());
  FORMULA("bitwise_and", x.getBits() & y.getBits());
  FORMULA("bitwise_or", x.getBits() | y.getBits());
  FORMULA("bitwise_xor", x.getBits() ^ y.getBits());
  FORMULA("bitwise_left_shift", x.getBits() << getShiftCount(y, type));
  table.addElementwise("bitwise_right_shift", shiftRight);
}

void addElementwiseEvaluators(EvaluatorTable &table) {
  addUnary(table);
  addBinary(table);
  FORMULA("select", x.isTrue() ? y : z);
  FORMULA("clamp", minimumNumber(maximumNumber(x, y), z));
}

} // namespace mps
