#include "dialect/IR/ElementwiseOps.h"
#include "dialect/IR/StructureOps.h"
#include "lowering/Conversion/DoubleMath.h"
#include "lowering/Conversion/Lowerings.h"
#include "lowering/Conversion/Transcendentals.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <numbers>

using namespace mlir;

namespace mps {

static Scalar toF64(Scalar x) { return x.to(x.getBuilder().getF64Type()); }

template <typename RoundOp>
static Scalar roundWith(Scalar x) {
  return x.isFloat() ? x.apply<RoundOp>() : x;
}

static Scalar modulo(Scalar x, Scalar y) {
  if (x.isFloat())
    return x.apply<arith::RemFOp>(y);
  return select(y == 0, y, x - x / y * y);
}

static Scalar floorModulo(Scalar x, Scalar y) {
  Scalar rest = modulo(x, y);
  Scalar zero = x.constant(0);
  rest = select(rest == 0, x.isFloat() ? copySign(zero, y) : zero,
                select((rest < 0) != (y < 0), rest + y, rest));
  return select(y == 0, zero, rest);
}

static Scalar raiseInteger(Scalar x, Scalar y) {
  // A negative power truncates to 0, unless the base is 1 or -1.
  Scalar result = ((y >= 0) | (abs(x) == 1)).to(x.getType());
  for (unsigned bit : llvm::seq(x.getType().getIntOrFloatBitWidth())) {
    result = select(((y >> bit) & 1) != 0, result * x, result);
    x = x * x;
  }
  return x.with(result);
}

static Scalar getShiftCount(Scalar count) {
  return count & (count.getType().getIntOrFloatBitWidth() - 1);
}

static Scalar tan(Scalar x) {
  auto [sine, cosine] = f64::sincos(x);
  return sine / cosine;
}

static Scalar getOtherLeg(Scalar x) { return sqrt(1 - x * x); }

namespace {

struct Row {
  StringLiteral mnemonic;
  LoweringTable::Formula formula;
  StringLiteral tosa = "";
};

} // namespace

using X = ArrayRef<Scalar>;
using namespace std::numbers;

static constexpr auto rows = std::to_array<Row>({
    {"absolute", [](X x) { return abs(x[0]); }, "tosa.abs"},
    {"absolute_square", [](X x) { return x[0] * x[0]; }},
    {"negative", [](X x) { return -x[0]; }},
    {"sign", [](X x) { return sign(x[0]); }},
    {"signbit", [](X x) { return hasSignBit(x[0]); }},
    {"square", [](X x) { return x[0] * x[0]; }},
    {"square_root", [](X x) { return sqrt(x[0]); }},
    {"reciprocal_square_root", [](X x) { return x[0].apply<math::RsqrtOp>(); },
     "tosa.rsqrt"},
    {"reciprocal", [](X x) { return 1 / x[0]; }, "tosa.reciprocal"},
    {"exponent", [](X x) { return exp(x[0]); }},
    {"exponent_base_2", [](X x) { return f64::exp(toF64(x[0]) * ln2); }},
    {"exponent_base_10", [](X x) { return f64::exp(toF64(x[0]) * ln10); }},
    {"logarithm", [](X x) { return f64::log(toF64(x[0])); }},
    {"logarithm_base_2", [](X x) { return f64::log(toF64(x[0])) * log2e; }},
    {"logarithm_base_10", [](X x) { return f64::log(toF64(x[0])) * log10e; }},
    {"ceil", [](X x) { return roundWith<math::CeilOp>(x[0]); }, "tosa.ceil"},
    {"floor", [](X x) { return roundWith<math::FloorOp>(x[0]); }, "tosa.floor"},
    {"round", [](X x) { return roundWith<math::RoundOp>(x[0]) + 0; }},
    {"rint", [](X x) { return roundWith<math::RoundEvenOp>(x[0]); }},
    {"truncate", [](X x) { return roundWith<math::TruncOp>(x[0]); }},
    {"sin", [](X x) { return f64::sincos(toF64(x[0])).sine; }},
    {"cos", [](X x) { return f64::sincos(toF64(x[0])).cosine; }},
    {"tan", [](X x) { return tan(toF64(x[0])); }},
    {"sinh", [](X x) { return f64::sinh(toF64(x[0])); }},
    {"cosh", [](X x) { return f64::cosh(toF64(x[0])); }},
    {"tanh", [](X x) { return f64::tanh(toF64(x[0])); }},
    {"asin",
     [](X x) { return f64::atan2(toF64(x[0]), getOtherLeg(toF64(x[0]))); }},
    {"acos",
     [](X x) { return f64::atan2(getOtherLeg(toF64(x[0])), toF64(x[0])); }},
    {"atan",
     [](X x) { return f64::atan2(toF64(x[0]), toF64(x[0].constant(1))); }},
    {"asinh", [](X x) { return f64::asinh(toF64(x[0])); }},
    {"acosh", [](X x) { return f64::acosh(toF64(x[0])); }},
    {"atanh", [](X x) { return f64::atanh(toF64(x[0])); }},
    {"erf", [](X x) { return erf(x[0]); }},
    {"is_finite", [](X x) { return abs(toF64(x[0])) < HUGE_VAL; }},
    {"is_infinite", [](X x) { return abs(toF64(x[0])) == HUGE_VAL; }},
    {"is_nan", [](X x) { return isNaN(x[0]); }},
    {"not", [](X x) { return !x[0]; }},
    {"bitwise_not", [](X x) { return -1 - x[0]; }},
    {"bitwise_popcount", [](X x) { return x[0].apply<math::CtPopOp>(); }},
    {"cast", [](X x) { return x[0]; }},

    {"add", [](X x) { return x[0] + x[1]; }, "tosa.add"},
    {"subtract", [](X x) { return x[0] - x[1]; }, "tosa.sub"},
    {"multiply", [](X x) { return x[0] * x[1]; }, "tosa.mul"},
    {"divide", [](X x) { return x[0] / x[1]; }},
    {"divide_no_nan",
     [](X x) { return select(x[1] == 0, x[1].constant(0), x[0] / x[1]); }},
    {"modulo", [](X x) { return modulo(x[0], x[1]); }},
    {"floor_modulo", [](X x) { return floorModulo(x[0], x[1]); }},
    {"atan2", [](X x) { return f64::atan2(toF64(x[0]), toF64(x[1])); }},
    {"maximum", [](X x) { return maximumNumber(x[0], x[1]); }},
    {"minimum", [](X x) { return minimumNumber(x[0], x[1]); }},
    {"maximum_with_nan_propagation", [](X x) { return maximum(x[0], x[1]); }},
    {"minimum_with_nan_propagation", [](X x) { return minimum(x[0], x[1]); }},
    {"equal", [](X x) { return x[0] == x[1]; }, "tosa.equal"},
    {"not_equal", [](X x) { return x[0] != x[1]; }},
    {"less", [](X x) { return x[0] < x[1]; }},
    {"less_equal", [](X x) { return x[0] <= x[1]; }},
    {"greater", [](X x) { return x[0] > x[1]; }, "tosa.greater"},
    {"greater_equal", [](X x) { return x[0] >= x[1]; }, "tosa.greater_equal"},
    {"and", [](X x) { return (x[0] != 0) & (x[1] != 0); }},
    {"or", [](X x) { return (x[0] != 0) | (x[1] != 0); }},
    {"xor", [](X x) { return (x[0] != 0) != (x[1] != 0); }},
    {"nand", [](X x) { return (x[0] == 0) | (x[1] == 0); }},
    {"nor", [](X x) { return (x[0] == 0) & (x[1] == 0); }},
    {"xnor", [](X x) { return (x[0] != 0) == (x[1] != 0); }},
    {"bitwise_and", [](X x) { return x[0] & x[1]; }},
    {"bitwise_or", [](X x) { return x[0] | x[1]; }},
    {"bitwise_xor", [](X x) { return x[0].apply<arith::XOrIOp>(x[1]); }},
    {"bitwise_left_shift", [](X x) { return x[0] << getShiftCount(x[1]); }},
    {"bitwise_right_shift", [](X x) { return x[0] >> getShiftCount(x[1]); }},

    {"clamp",
     [](X x) { return minimumNumber(maximumNumber(x[0], x[1]), x[2]); }},
});

/// Not a row, since the chosen value must keep its very bits.
static Value lowerSelect(LoweringBuilder &builder, SelectOp op) {
  return builder.map(extentsOf(op), builder.get(op.getOperands()),
                     [](X x) { return select(x[0] != 0, x[1], x[2]); });
}

/// The value of a constant exponent from 2 to 8, if that is what `exponent` is.
static std::optional<int> getSmallExponent(Value exponent) {
  if (auto cast = exponent.getDefiningOp<CastOp>();
      cast && elementTypeOf(exponent).isF32())
    exponent = cast->getOperand(0);
  auto constant = exponent.getDefiningOp<ConstantOp>();
  auto splat =
      constant ? dyn_cast<SplatElementsAttr>(constant.getValue()) : nullptr;
  if (!splat || !isa<FloatType>(splat.getElementType()))
    return std::nullopt;
  double value = splat.getSplatValue<APFloat>().convertToDouble();
  if (value >= 2 && value <= 8 && value == std::floor(value))
    return static_cast<int>(value);
  return std::nullopt;
}

/// Not a row, since a square or a cube needs no logarithm.
static Value lowerPower(LoweringBuilder &builder, PowerOp op) {
  std::optional<int> exponent = getSmallExponent(op->getOperand(1));
  return builder.mapOperands(extentsOf(op), op->getOperands(), [&](X x) {
    if (!x[0].isFloat())
      return raiseInteger(x[0], x[1]);
    Scalar base = toF64(x[0].to(builder.getF32Type())), result = base;
    if (!exponent)
      result = f64::pow(base, toF64(x[1].to(builder.getF32Type())));
    for (int i = 1; i < exponent.value_or(0); ++i)
      result = result * base;
    return result.to(elementTypeOf(op));
  });
}

void addElementwiseLowerings(LoweringTable &table) {
  table.add(lowerPower);
  for (const Row &row : rows)
    table.addElementwise(row.mnemonic, row.formula, row.tosa);
  table.add(lowerSelect);
}

} // namespace mps
