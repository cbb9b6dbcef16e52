#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

using Row = std::pair<StringRef, StringRef>;

static constexpr Row unaryOps[] = {{"Abs", "absolute"},
                                   {"Acos", "acos"},
                                   {"Acosh", "acosh"},
                                   {"Asin", "asin"},
                                   {"Asinh", "asinh"},
                                   {"Atan", "atan"},
                                   {"Atanh", "atanh"},
                                   {"BitwiseNot", "bitwise_not"},
                                   {"Ceil", "ceil"},
                                   {"Cos", "cos"},
                                   {"Cosh", "cosh"},
                                   {"Erf", "erf"},
                                   {"Exp", "exponent"},
                                   {"Floor", "floor"},
                                   {"IsNaN", "is_nan"},
                                   {"Log", "logarithm"},
                                   {"Neg", "negative"},
                                   {"Not", "not"},
                                   {"Reciprocal", "reciprocal"},
                                   {"Round", "rint"},
                                   {"Sigmoid", "sigmoid"},
                                   {"Sin", "sin"},
                                   {"Sinh", "sinh"},
                                   {"Sqrt", "square_root"},
                                   {"Tan", "tan"},
                                   {"Tanh", "tanh"}};

static constexpr Row binaryOps[] = {{"Add", "add"},
                                    {"And", "and"},
                                    {"BitwiseAnd", "bitwise_and"},
                                    {"BitwiseOr", "bitwise_or"},
                                    {"BitwiseXor", "bitwise_xor"},
                                    {"Div", "divide"},
                                    {"Equal", "equal"},
                                    {"Greater", "greater"},
                                    {"GreaterOrEqual", "greater_equal"},
                                    {"Less", "less"},
                                    {"LessOrEqual", "less_equal"},
                                    {"Mul", "multiply"},
                                    {"Or", "or"},
                                    {"Sub", "subtract"},
                                    {"Xor", "xor"}};

/// Before opset 7, an attribute says at which axis of the first operand the
/// second one starts.
static Term alignSecondOperand(Node &node) {
  Term x = node.input(0), y = node.input(1);
  if (node.opset >= 7)
    return y;
  node.ignore("axis");
  if (!node.getFlag("broadcast") || !node.has("axis"))
    return y;
  return y.unsqueeze(
      axesBetween(y.rank(), x.rank() - x.normalize(node.getInt("axis"))));
}

static Term combine(Node &node, Term (*pair)(Term, Term)) {
  Term result = node.input(0);
  for (Term next : node.inputs(1))
    result = pair(result, next);
  return result;
}

static Term addAll(Node &node) {
  return combine(node, [](Term x, Term y) { return x.widen() + y.widen(); });
}

static Terms convertPow(Node &node) {
  Term base = node.input(0), exponent = alignSecondOperand(node);
  if ((exponent.getFloats() == SmallVector<double>{2} ||
       exponent.getIntegers() == Shape{2}) &&
      exponent.rank() == 0)
    return base.apply("square");
  if (base.type() == exponent.type() || !(base.isFloat() || exponent.isFloat()))
    return base.apply("power", exponent.castLike(base));
  Type wide = base.type().isF64() || exponent.type().isF64()
                  ? Type(node.builder.getF64Type())
                  : node.builder.getF32Type();
  Term power = base.cast(wide).apply("power", exponent.cast(wide));
  if (base.isFloat() && !exponent.isFloat()) {
    // A large exponent loses its last bit in f32, and with it the sign.
    Term size =
        base.cast(wide).apply("absolute").apply("power", exponent.cast(wide));
    Term isNegative = (base < 0) | (1 / base < 0);
    return select(isNegative & (exponent % 2 != 0), -size, size).castLike(base);
  }
  if (base.isFloat())
    return power.castLike(base);
  // An integer to a whole power is exact, which f32 is not.
  return select((exponent.apply("floor") == exponent) & (exponent >= 0),
                base.apply("power", exponent.castLike(base)),
                power.castLike(base));
}

static Terms convertMod(Node &node) {
  Term x = node.input(0), y = node.input(1);
  if (node.getFlag("fmod"))
    return x % y;
  if (!x.isFloat()) {
    // Unlike floor_modulo, these ops fold when they compute a shape.
    Term rest = x - x / y * y;
    return select(((rest < 0) & (y > 0)) | ((rest > 0) & (y < 0)), rest + y,
                  rest);
  }
  Term rest = x % y;
  return select(rest == 0, select(y < 0, y.constant(-0.0), 0),
                select((rest < 0) == (y < 0), rest, rest + y));
}

static Terms convertBitShift(Node &node) {
  Term x = node.input(0), amount = node.input(1);
  bool isLeft = node.getChoice("direction", {"LEFT", "RIGHT"}) == "LEFT";
  Term beyond = x.constant(0);
  if (!isLeft && x.type().isSignedInteger())
    beyond = select(x < 0, x.constant(-1), 0);
  return select(
      (amount >= 0) & (amount < getBitWidth(x.type())),
      x.apply(isLeft ? "bitwise_left_shift" : "bitwise_right_shift", amount),
      beyond);
}

static Terms convertClip(Node &node) {
  Term x = node.input(0);
  auto getBound = [&](size_t index, StringRef name) {
    if (node.has(name))
      return x.constant(node.getFloat(name));
    return node.optional(index) ? node.input(index).reshape({}) : Term();
  };
  Term low = getBound(1, "min"), high = getBound(2, "max");
  // A bound that is left out is the type's last finite number.
  if (auto type = dyn_cast<FloatType>(x.type())) {
    double largest =
        APFloat::getLargest(type.getFloatSemantics()).convertToDouble();
    return clip(x, low ? low : x.constant(-largest),
                high ? high : x.constant(largest));
  }
  if (low)
    x = maximum(x, low);
  return high ? minimum(x, high) : x;
}

static Terms convertIsInf(Node &node) {
  Term x = node.input(0);
  Term result = x.apply("is_infinite");
  if (!node.getFlag("detect_negative", true))
    result = result & (x > 0);
  return node.getFlag("detect_positive", true) ? result : result & (x < 0);
}

static Term convertElements(Node &node, Type type) {
  // This concerns only float8e8m0, which is refused.
  node.ignore("round_mode");
  if (node.getFlag("saturate", true) && isF8(type))
    return saturateTo(type, node.input(0));
  if (getBitWidth(type) < 8 && !type.isInteger(1))
    refuse("a cast to an integer of fewer than 8 bits");
  return node.input(0).cast(type);
}

static Terms convertBitCast(Node &node) {
  Term x = node.input(0);
  Type type = node.getType("to");
  if (x.type().isInteger(1))
    x = x.cast(node.builder.getIntegerType(8, /*isSigned=*/false));
  if (getBitWidth(type) != getBitWidth(x.type()) || getBitWidth(type) < 8)
    refuse("a bit cast between these types");
  return bitcast(x, type);
}

void addElementwise(ConversionTable &table) {
  for (Row row : unaryOps)
    table[row.first] = [row](Node &node) {
      return node.input(0).apply(row.second);
    };
  for (Row row : binaryOps)
    table[row.first] = [row](Node &node) {
      return node.input(0).apply(row.second, alignSecondOperand(node));
    };
  table["BitCast"] = convertBitCast;
  table["BitShift"] = convertBitShift;
  table["Cast"] = [](Node &node) {
    return convertElements(node, node.getType("to"));
  };
  table["CastLike"] = [](Node &node) {
    return convertElements(node, node.input(1).type());
  };
  table["Clip"] = convertClip;
  table["Expm1"] = [](Node &node) {
    return expm1(node.input(0).widen()).castLike(node.input(0));
  };
  table["Identity"] = [](Node &node) { return node.input(0); };
  table["IsInf"] = convertIsInf;
  table["Log1p"] = [](Node &node) {
    return log1p(node.input(0).widen()).castLike(node.input(0));
  };
  table["Max"] = [](Node &node) { return combine(node, maximum); };
  table["Mean"] = [](Node &node) {
    return (addAll(node) / node.inputs().size()).castLike(node.input(0));
  };
  table["Min"] = [](Node &node) { return combine(node, minimum); };
  table["Mod"] = convertMod;
  table["Pow"] = convertPow;
  table["Sign"] = [](Node &node) {
    Term x = node.input(0);
    return select(x.apply("is_nan"), x, x.apply("sign"));
  };
  table["Sum"] = [](Node &node) {
    return addAll(node).castLike(node.input(0));
  };
  table["Where"] = [](Node &node) {
    return select(node.input(0), node.input(1), node.input(2));
  };
  // Optional types are refused, so these see only a tensor or nothing.
  table["OptionalGetElement"] = table["Identity"];
  table["OptionalHasElement"] = [](Node &node) {
    return node.builder.scalar(node.optional(0) ? 1 : 0,
                               node.builder.getI1Type());
  };
}

} // namespace mps::onnx
