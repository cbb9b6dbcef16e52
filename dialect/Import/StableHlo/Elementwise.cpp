#include "dialect/Import/StableHlo/Formulas.h"

using namespace mlir;

namespace mps::stablehlo {

static Term getMagnitude(Term x) {
  return isComplex(x) ? getReal(x.apply("absolute")) : x.apply("absolute");
}

static Term getSign(Term x) {
  if (isComplex(x)) {
    Term size = getMagnitude(x);
    return select(size == 0, x,
                  makeComplex(getReal(x) / size, getImaginary(x) / size));
  }
  return x.isFloat() ? select((x == 0) | x.apply("is_nan"), x, x.apply("sign"))
                     : x.apply("sign");
}

static Term getCubeRoot(Term x) {
  Term size = x.apply("absolute"),
       root = size.apply("power", x.constant(1.0 / 3));
  // A step of Newton's makes up for the rounding of the exponent.
  root = root - (root - size / (root * root)) / 3;
  return select((x != 0) & x.apply("is_finite"), select(x < 0, -root, root), x);
}

static Term getExpm1(Term x) {
  if (!isComplex(x))
    return expm1(x);
  Term re = getReal(x), im = getImaginary(x), half = (im / 2).apply("sin");
  return makeComplex(
      expm1(re) * im.apply("cos") - 2 * half * half,
      select(im == 0, im, re.apply("exponent") * im.apply("sin")));
}

static Term getLog1p(Term x) {
  if (!isComplex(x))
    return log1p(x);
  Term re = getReal(x), im = getImaginary(x);
  return makeComplex(select(getMagnitude(x) < 0.5,
                            log1p(re * (re + 2) + im * im) / 2,
                            getReal((x + 1).apply("logarithm"))),
                     im.apply("atan2", re + 1));
}

static Term countLeadingZeros(Term x) {
  require(x.type().isInteger(), "needs integers");
  unsigned width = getBitWidth(x.type());
  x = x.cast(getBitsType(x, /*isSigned=*/false));
  for (unsigned step = 1; step < width; step *= 2)
    x = x.apply("bitwise_or", x.apply("bitwise_right_shift", x.constant(step)));
  return width - x.apply("bitwise_popcount");
}

/// Each takes f32 for a narrower float, and so rounds once.
static constexpr std::pair<StringLiteral, Term (*)(Term)> unaryFormulas[] = {
    {"stablehlo.abs", getMagnitude},
    {"stablehlo.cbrt", getCubeRoot},
    {"stablehlo.count_leading_zeros", countLeadingZeros},
    {"stablehlo.exponential_minus_one", getExpm1},
    {"stablehlo.log_plus_one", getLog1p},
    {"stablehlo.logistic",
     [](Term x) {
       return isComplex(x) ? 1 / (1 + (-x).apply("exponent"))
                           : x.apply("sigmoid");
     }},
    {"stablehlo.not",
     [](Term x) { return x.apply(isBool(x) ? "not" : "bitwise_not"); }},
    {"stablehlo.round_nearest_afz",
     [](Term x) {
       return select(x.apply("absolute") < 0.5, x * 0, x.apply("round"));
     }},
    {"stablehlo.sign", getSign},
    {"chlo.is_neg_inf", [](Term x) { return x == -infinity; }},
    {"chlo.is_pos_inf", [](Term x) { return x == infinity; }}};

static constexpr std::pair<StringLiteral, StringLiteral> unaryOps[] = {
    {"stablehlo.ceil", "ceil"},
    {"stablehlo.cosine", "cos"},
    {"stablehlo.exponential", "exponent"},
    {"stablehlo.floor", "floor"},
    {"stablehlo.imag", "imaginary_part"},
    {"stablehlo.is_finite", "is_finite"},
    {"stablehlo.log", "logarithm"},
    {"stablehlo.negate", "negative"},
    {"stablehlo.popcnt", "bitwise_popcount"},
    {"stablehlo.real", "real_part"},
    {"stablehlo.round_nearest_even", "rint"},
    {"stablehlo.rsqrt", "reciprocal_square_root"},
    {"stablehlo.sine", "sin"},
    {"stablehlo.sqrt", "square_root"},
    {"stablehlo.tan", "tan"},
    {"stablehlo.tanh", "tanh"},
    {"chlo.acos", "acos"},
    {"chlo.acosh", "acosh"},
    {"chlo.asin", "asin"},
    {"chlo.asinh", "asinh"},
    {"chlo.atan", "atan"},
    {"chlo.atanh", "atanh"},
    {"chlo.conj", "conjugate"},
    {"chlo.cosh", "cosh"},
    {"chlo.erf", "erf"},
    {"chlo.is_inf", "is_infinite"},
    {"chlo.sinh", "sinh"},
    {"chlo.square", "square"},
    {"chlo.tan", "tan"},
    {"@mhlo.erf", "erf"},
    {"@mhlo.tan", "tan"}};

/// Complex numbers are ordered by their real parts first.
static Term isLess(Term x, Term y) {
  if (!isComplex(x))
    return x < y;
  return select(getReal(x) == getReal(y), getImaginary(x) < getImaginary(y),
                getReal(x) < getReal(y));
}

static Term takeLarger(Term x, Term y) {
  return isComplex(x) ? select(isLess(x, y), y, x) : maximum(x, y);
}

static Term takeSmaller(Term x, Term y) {
  return isComplex(x) ? select(isLess(y, x), y, x) : minimum(x, y);
}

static Term divide(Term x, Term y) {
  std::optional<Shape> known = y.getIntegers();
  if (!x.type().isInteger() || (known && !llvm::is_contained(*known, 0)))
    return x / y;
  // The specification leaves this open, and XLA sets every bit.
  return select(y == 0, x.constant(-1), x / y);
}

/// A count of the width or more, or a negative one, shifts every bit out.
static Term shift(Term x, Term count, bool isRight, bool isSigned) {
  require(x.type().isInteger(), "needs integers");
  x = x.cast(getBitsType(x, isSigned));
  Term isInside =
      count.cast(getBitsType(x, /*isSigned=*/false)) < getBitWidth(x.type());
  return select(isInside,
                x.apply(isRight ? "bitwise_right_shift" : "bitwise_left_shift",
                        count.castLike(x)),
                isSigned ? select(x < 0, x.constant(-1), 0) : x.constant(0));
}

static constexpr std::pair<StringLiteral, Term (*)(Term, Term)> binaryOps[] = {
    {"add", [](Term x, Term y) { return isBool(x) ? x | y : x + y; }},
    {"and",
     [](Term x, Term y) {
       return x.apply(isBool(x) ? "and" : "bitwise_and", y);
     }},
    {"atan2", [](Term x, Term y) { return x.apply("atan2", y); }},
    {"complex", makeComplex},
    {"divide", divide},
    {"maximum", takeLarger},
    {"minimum", takeSmaller},
    {"multiply", [](Term x, Term y) { return isBool(x) ? x & y : x * y; }},
    {"or", [](Term x,
              Term y) { return x.apply(isBool(x) ? "or" : "bitwise_or", y); }},
    {"power", [](Term x, Term y) { return x.apply("power", y); }},
    {"remainder",
     [](Term x, Term y) { return x.isFloat() ? x % y : x - x / y * y; }},
    {"shift_left",
     [](Term x, Term y) {
       return shift(x, y, /*isRight=*/false, /*isSigned=*/false);
     }},
    {"shift_right_arithmetic",
     [](Term x, Term y) {
       return shift(x, y, /*isRight=*/true, /*isSigned=*/true);
     }},
    {"shift_right_logical",
     [](Term x, Term y) {
       return shift(x, y, /*isRight=*/true, /*isSigned=*/false);
     }},
    {"subtract", [](Term x, Term y) { return x - y; }},
    {"xor", [](Term x, Term y) {
       return x.apply(isBool(x) ? "xor" : "bitwise_xor", y);
     }}};

/// CHLO's ops may say which axes the operand of lower rank lies along. By
/// default they are the last.
static std::pair<Term, Term> readPair(Instruction &op) {
  Term x = op.input(0), y = op.input(1);
  if (!op.has("broadcast_dimensions"))
    return {x, y};
  int64_t rank = std::max(x.rank(), y.rank());
  Shape axes = op.getAxes("broadcast_dimensions", rank);
  Term &lower = x.rank() < y.rank() ? x : y;
  require(llvm::is_sorted(axes), "its axes are not in order");
  lower = lower.ofRank(std::ssize(axes)).unsqueeze(getOtherAxes(rank, axes));
  return {x, y};
}

static Terms convertCompare(Instruction &op) {
  auto [x, y] = readPair(op);
  if (op.getWord("compare_type", "") == "TOTALORDER" && x.isFloat()) {
    x = getTotalOrder(x);
    y = getTotalOrder(y);
  }
  StringRef direction = op.getWord("comparison_direction");
  if (direction == "EQ" || direction == "NE")
    return direction == "EQ" ? x == y : x != y;
  if (direction == "LT" || direction == "GT")
    return direction == "LT" ? isLess(x, y) : isLess(y, x);
  require(direction == "LE" || direction == "GE", "has no valid direction");
  if (isComplex(x))
    return (direction == "LE" ? isLess(x, y) : isLess(y, x)) | (x == y);
  return direction == "LE" ? x <= y : x >= y;
}

static Terms convertReducePrecision(Instruction &op) {
  Term x = op.input(0);
  int64_t exponentBits = op.getInt("exponent_bits"),
          fractionBits = op.getInt("mantissa_bits");
  require(x.isFloat() && exponentBits >= 1 && fractionBits >= 0,
          "needs floats, and a valid format");
  int64_t ownFraction = cast<FloatType>(x.type()).getFPMantissaWidth() - 1,
          ownExponent = getBitWidth(x.type()) - 1 - ownFraction;
  Term y = x;
  if (int64_t dropped = ownFraction - fractionBits; dropped > 0) {
    Term bits = bitcast(x, getBitsType(x, /*isSigned=*/false));
    Term unit = bits.constantOf(int64_t{1} << dropped);
    y = bitcast((bits + (unit / 2 - 1) + bits / unit % 2) / unit * unit,
                x.type());
  }
  if (exponentBits < ownExponent) {
    // The narrower format has no subnormal numbers.
    int bias = (1 << (exponentBits - 1)) - 1;
    Term size = y.apply("absolute"), sign = y.apply("sign");
    y = select(size >= std::ldexp(1.0, bias + 1), sign * infinity,
               select(size < std::ldexp(1.0, 1 - bias), y * 0, y));
  }
  return select(x.apply("is_nan"), x, y);
}

static Terms convertNextAfter(Instruction &op) {
  auto [x, y] = readPair(op);
  require(x.isFloat(), "needs floats");
  if (op.getResultElement() != x.type())
    refuse("floats of 8 bits");
  Term bits = bitcast(x, getBitsType(x, /*isSigned=*/true));
  Term next = bitcast(select((x < y) == (x > 0), bits + 1, bits - 1), x.type()),
       least = bitcast(bits.constant(1), x.type());
  return select(
      x.apply("is_nan") | y.apply("is_nan"), x + y,
      select(x == y, y, select(x == 0, select(y < 0, -least, least), next)));
}

/// Integers of 2 and 4 bits arrive as bytes, which would count other bits.
static void refuseIfBitsMatter(Instruction &op) {
  StringRef name = op.op->getName().stripDialect();
  if ((name.contains("shift_") || name == "popcnt" ||
       name == "count_leading_zeros") &&
      getBitWidth(op.getResultElement()) < 8)
    refuse("integers of less than a byte");
}

void addElementwise(RuleTable &table) {
  auto add = [&](const Twine &name, const Conversion &conversion) {
    table[name.str()] = {[conversion](Instruction &op) {
                           refuseIfBitsMatter(op);
                           return conversion(op);
                         },
                         RuleKind::Elementwise};
  };
  for (auto row : unaryOps)
    add(row.first,
        [row](Instruction &op) { return op.input(0).apply(row.second); });
  for (auto row : unaryFormulas)
    add(row.first,
        [row](Instruction &op) { return row.second(op.input(0).widen()); });
  for (StringRef prefix : {"stablehlo.", "chlo.broadcast_"}) {
    for (auto row : binaryOps)
      add(prefix + row.first, [row](Instruction &op) {
        return std::apply(row.second, readPair(op));
      });
    add(prefix + "compare", convertCompare);
    add(prefix + "select", [](Instruction &op) {
      return select(op.input(0), op.input(1), op.input(2));
    });
  }
  add("chlo.broadcast_next_after", convertNextAfter);
  add("chlo.next_after", convertNextAfter);
  add("stablehlo.clamp", [](Instruction &op) {
    return takeSmaller(takeLarger(op.input(1), op.input(0)), op.input(2));
  });
  add("stablehlo.reduce_precision", convertReducePrecision);
  // The scope converts operands and results.
  for (StringRef name : {"convert", "uniform_dequantize", "uniform_quantize"})
    add("stablehlo." + name, [](Instruction &op) { return op.input(0); });
  table["stablehlo.map"] = {[](Instruction &op) {
    op.getAttribute("dimensions");
    Terms results = op.getRegion(0).map(op.inputs());
    for (Term &result : results)
      result = result.broadcast({op.input(0).dims()});
    return results;
  }};
}

} // namespace mps::stablehlo
