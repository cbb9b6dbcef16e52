#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

namespace {

/// x * y + bias, whose operands may be of several types.
struct Product {
  /// With each operand passed through `convert`.
  Term compute(function_ref<Term(Term)> convert) const {
    Term lhs = convert(x), rhs = convert(y);
    Term sums = multiplyMatrices(lhs, rhs, transposesX, transposesY);
    return bias ? sums + convert(bias) : sums;
  }

  Term x, y;
  bool transposesX, transposesY;
  Term bias;
};

} // namespace

/// Integers by a float constant. The constant's whole part multiplies exactly.
/// We guess that what its fractions add is truncated, as by a cast.
static Term multiplyIntoIntegers(const Product &product) {
  auto getWhole = [](Term x) { return x.toIndex(); };
  Term rest = product.compute(
      [&](Term x) { return x.isFloat() ? x.toF32() % 1 : x.toF32(); });
  Term carry = rest.apply("floor");
  Term floor = product.compute(getWhole) + getWhole(carry);
  return floor + ((floor < 0) & (rest != carry)).toIndex();
}

static Term multiply(Call &call, const Product &product) {
  bool isMixed = product.x.type() != product.y.type();
  if (!isa<FloatType>(call.getResultType().getElementType())) {
    if (!isMixed)
      return product.compute([&](Term x) { return x.castLike(product.x); });
    return multiplyIntoIntegers(product);
  }
  // The sums are not rounded before their bias is added.
  return product.compute(
      [&](Term x) { return isMixed || product.bias ? x.toF32() : x; });
}

static Terms convertLinear(Call &call) {
  return multiply(call, {call.input(), call.input("weight").ofRank(2), false,
                         true, call.optional("bias")});
}

static Terms convertAttention(Call &call) {
  Term query = call.input("query"), key = call.input("key"),
       value = call.input("value"), mask = call.optional("attn_mask");
  if (mask && !mask.isFloat())
    mask = select(mask, query.constant(0), -infinity);
  if (mask && mask.type() != query.type())
    for (Term *operand : {&query, &key, &value, &mask})
      *operand = operand->widen();
  return query.apply("sdpa", {key, value, mask});
}

void addLinearAlgebra(ConversionTable &table) {
  table["einsum"] = [](Call &call) {
    return einsum(call.getString("equation").str(), call.inputs("values"));
  };
  table["linear"] = convertLinear;
  table["matmul"] = [](Call &call) {
    return multiply(call,
                    {call.input(), call.input("y"), call.getFlag("transpose_x"),
                     call.getFlag("transpose_y")});
  };
  table["scaled_dot_product_attention"] = convertAttention;
}

} // namespace mps::coreml
