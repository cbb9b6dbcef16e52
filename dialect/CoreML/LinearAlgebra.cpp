#include "dialect/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

/// Floats of two types meet in f32. A vector is not transposed.
static Tensor multiply(Tensor x, Tensor y, bool transposesX, bool transposesY) {
  if (x.type() != y.type()) {
    x = x.toF32();
    y = y.toF32();
  }
  if (x.isFloat() && x.rank() > 1 && y.rank() > 1)
    return matmul(x, y, transposesX, transposesY);
  return multiplyMatrices(transposesX && x.rank() > 1 ? x.moveAxis(-1, -2) : x,
                          transposesY && y.rank() > 1 ? y.moveAxis(-1, -2) : y);
}

static Results convertLinear(Call &call) {
  Tensor y =
      multiply(call.input(), call.input("weight").ofRank(2), false, true);
  return call.has("bias") ? y + call.inputLike("bias", y) : y;
}

static Results convertAttention(Call &call) {
  Tensor query = call.input("query"), mask = call.optional("attn_mask");
  if (mask && !mask.isFloat())
    mask = select(mask, query.constant(0), -infinity);
  return query.apply("sdpa", {call.input("key"), call.input("value"), mask});
}

void addLinearAlgebra(ConversionTable &table) {
  table["einsum"] = [](Call &call) {
    return einsum(call.getString("equation").str(), call.inputs("values"));
  };
  table["linear"] = convertLinear;
  table["matmul"] = [](Call &call) {
    return multiply(call.input(), call.input("y"), call.getFlag("transpose_x"),
                    call.getFlag("transpose_y"));
  };
  table["scaled_dot_product_attention"] = convertAttention;
}

} // namespace mps::coreml
