#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

namespace {

/// x * y + bias, whose operands may be of several types.
struct Product {
  /// With each operand passed through `convert`. A vector is not transposed.
  Tensor compute(function_ref<Tensor(Tensor)> convert) const {
    Tensor lhs = convert(x), rhs = convert(y), sums;
    if (lhs.isFloat() && lhs.rank() > 1 && rhs.rank() > 1)
      sums = matmul(lhs, rhs, transposesX, transposesY);
    else
      sums = multiplyMatrices(
          transposesX && lhs.rank() > 1 ? lhs.moveAxis(-1, -2) : lhs,
          transposesY && rhs.rank() > 1 ? rhs.moveAxis(-1, -2) : rhs);
    return bias ? sums + convert(bias) : sums;
  }

  Tensor x, y;
  bool transposesX, transposesY;
  Tensor bias;
};

} // namespace

/// Integers by a float constant. The constant's whole part multiplies exactly.
/// We guess that what its fractions add is truncated, as by a cast.
static Tensor multiplyIntoIntegers(const Product &product) {
  auto getWhole = [](Tensor x) { return x.toIndex(); };
  Tensor rest = product.compute(
      [&](Tensor x) { return x.isFloat() ? x.toF32() % 1 : x.toF32(); });
  Tensor carry = rest.apply("floor");
  Tensor floor = product.compute(getWhole) + getWhole(carry);
  return floor + ((floor < 0) & (rest != carry)).toIndex();
}

static Tensor multiply(Call &call, const Product &product) {
  bool isMixed = product.x.type() != product.y.type();
  if (!isa<FloatType>(call.getResultType().getElementType())) {
    if (!isMixed)
      return product.compute([&](Tensor x) { return x.castLike(product.x); });
    return multiplyIntoIntegers(product);
  }
  // The sums are not rounded before their bias is added.
  return product.compute(
      [&](Tensor x) { return isMixed || product.bias ? x.toF32() : x; });
}

static Results convertLinear(Call &call) {
  return multiply(call, {call.input(), call.input("weight").ofRank(2), false,
                         true, call.optional("bias")});
}

static Results convertAttention(Call &call) {
  Tensor query = call.input("query"), key = call.input("key"),
         value = call.input("value"), mask = call.optional("attn_mask");
  if (mask && !mask.isFloat())
    mask = select(mask, query.constant(0), -infinity);
  if (mask && mask.type() != query.type())
    for (Tensor *operand : {&query, &key, &value, &mask})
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
