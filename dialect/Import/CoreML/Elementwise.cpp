#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

/// Core ML's name, and that of mps.
using Names = std::pair<StringRef, StringRef>;

static constexpr Names unaryOps[] = {
    {"abs", "absolute"}, {"acos", "acos"},        {"asin", "asin"},
    {"atan", "atan"},    {"atanh", "atanh"},      {"ceil", "ceil"},
    {"cos", "cos"},      {"cosh", "cosh"},        {"erf", "erf"},
    {"exp", "exponent"}, {"floor", "floor"},      {"logical_not", "not"},
    {"relu", "relu"},    {"round", "rint"},       {"sigmoid", "sigmoid"},
    {"sign", "sign"},    {"silu", "swish"},       {"sin", "sin"},
    {"sinh", "sinh"},    {"sqrt", "square_root"}, {"square", "square"},
    {"tan", "tan"},      {"tanh", "tanh"}};

static constexpr Names binaryOps[] = {
    {"add", "add"},         {"equal", "equal"},
    {"greater", "greater"}, {"greater_equal", "greater_equal"},
    {"less", "less"},       {"less_equal", "less_equal"},
    {"logical_and", "and"}, {"logical_or", "or"},
    {"logical_xor", "xor"}, {"mod", "modulo"},
    {"mul", "multiply"},    {"not_equal", "not_equal"},
    {"pow", "power"},       {"real_div", "divide"},
    {"sub", "subtract"}};

/// These add a small number to their operand first.
static Conversion withEpsilon(StringRef mnemonic, double fallback) {
  return [=](Call &call) {
    double epsilon = call.getNumber("epsilon", fallback);
    return (epsilon == 0 ? call.input() : call.input().widen() + epsilon)
        .apply(mnemonic);
  };
}

static Terms convertFloorDiv(Call &call) {
  Term x = call.input().widen(), y = call.input("y").widen();
  Term remainder = x % y;
  Term borrow = ((remainder != 0) & ((remainder < 0) != (y < 0))).castLike(x);
  if (!x.isFloat())
    return x / y - borrow;
  // The quotient may be rounded up to a whole number, as 1 / 0.1f is. The
  // remainder is exact, but NaN where the quotient is not finite.
  return select(remainder.apply("is_finite"),
                ((x - remainder) / y).apply("rint") - borrow, x / y);
}

void addElementwise(ConversionTable &table) {
  for (Names row : unaryOps)
    table[row.first] = [row](Call &call) {
      return call.input().apply(row.second);
    };
  for (Names row : binaryOps)
    table[row.first] = [row](Call &call) {
      return call.input().apply(row.second, call.input("y"));
    };
  table["cast"] = [](Call &call) {
    call.ignore("dtype");
    return call.input().cast(call.getResultType().getElementType());
  };
  table["clip"] = [](Call &call) {
    Term x = call.input();
    return clip(x, call.inputLike("alpha", x), call.inputLike("beta", x));
  };
  table["exp2"] = [](Call &call) {
    Term x = call.input();
    return x.isFloat() ? x.apply("exponent_base_2")
                       : x.constant(2).apply("power", x);
  };
  table["floor_div"] = convertFloorDiv;
  table["inverse"] = withEpsilon("reciprocal", 1e-4);
  table["log"] = withEpsilon("logarithm", 1e-45);
  table["maximum"] = [](Call &call) {
    return maximum(call.input(), call.input("y"));
  };
  table["minimum"] = [](Call &call) {
    return minimum(call.input(), call.input("y"));
  };
  table["rsqrt"] = withEpsilon("reciprocal_square_root", 1e-12);
  table["select"] = [](Call &call) {
    return select(call.input("cond"), call.input("a"), call.input("b"));
  };
  table["threshold"] = [](Call &call) {
    return maximum(call.input(), call.inputLike("alpha", call.input()));
  };
}

} // namespace mps::coreml
