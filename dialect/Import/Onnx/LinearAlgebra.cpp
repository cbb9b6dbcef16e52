#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

std::array<Tensor, 3> readWidened(Node &node) {
  std::array operands = {node.input(0), node.input(1), node.optional(2)};
  for (Tensor &operand : operands) {
    if (!operand)
      continue;
    require(operand.type() == node.input(0).type(),
            "the operands' element types differ");
    operand = operand.widen();
  }
  return operands;
}

static Results convertGemm(Node &node) {
  auto [a, b, c] = readWidened(node);
  b.ofRank(2);
  // Old opsets had to allow what is now the rule.
  node.ignore("broadcast");
  bool transposesA = node.getFlag("transA") && a.rank() > 1;
  bool transposesB = node.getFlag("transB");
  float alpha = node.getFloat("alpha", 1), beta = node.getFloat("beta", 1);
  if (!a.isFloat() && (alpha != std::trunc(alpha) || beta != std::trunc(beta)))
    refuse("a fractional factor on integers");
  Tensor y = a.isFloat() && a.rank() > 1
                 ? matmul(a, b, transposesA, transposesB)
                 : multiplyMatrices(transposesA ? a.moveAxis(-1, -2) : a,
                                    transposesB ? b.moveAxis(1, 0) : b);
  if (alpha != 1)
    y = y * alpha;
  if (c && beta != 0)
    y = y + (beta == 1 ? c : c * beta);
  return y.castLike(node.input(0));
}

static Results convertGroupedMatMul(Node &node) {
  Tensor groups = node.input(2).ofRank(2);
  Tensor y = matmul(node.input(0).ofRank(2).unsqueeze({1, 2}).widen(),
                    node.input(1).ofRank(3).gather(groups, 0).widen(),
                    /*transposeLhs=*/false, node.getFlag("transB"))
                 .squeeze(2);
  if (Tensor bias = node.optional(3))
    y = y + bias.gather(groups, 0).widen();
  return y.castLike(node.input(0));
}

void addLinearAlgebra(ConversionTable &table) {
  table["Einsum"] = [](Node &node) {
    return einsum(node.getString("equation").str(), node.inputs());
  };
  table["Gemm"] = convertGemm;
  table["GroupedMatMul"] = convertGroupedMatMul;
  table["MatMul"] = [](Node &node) {
    return multiplyMatrices(node.input(0), node.input(1));
  };
}

} // namespace mps::onnx
