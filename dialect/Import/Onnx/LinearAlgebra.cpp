#include "dialect/Import/ControlFlow.h"
#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

std::array<Term, 3> readWidened(Node &node) {
  std::array operands = {node.input(0), node.input(1), node.optional(2)};
  for (Term &operand : operands) {
    if (!operand)
      continue;
    require(operand.type() == node.input(0).type(),
            "the operands' element types differ");
    operand = operand.widen();
  }
  return operands;
}

static Terms convertGemm(Node &node) {
  auto [a, b, c] = readWidened(node);
  b.ofRank(2);
  // Old opsets had to allow what is now the rule.
  node.ignore("broadcast");
  bool transposesA = node.getFlag("transA");
  bool transposesB = node.getFlag("transB");
  float alpha = node.getFloat("alpha", 1), beta = node.getFloat("beta", 1);
  if (!a.isFloat() && (alpha != std::trunc(alpha) || beta != std::trunc(beta)))
    refuse("a fractional factor on integers");
  Term y = multiplyMatrices(a, b, transposesA, transposesB);
  if (alpha != 1)
    y = y * alpha;
  if (c && beta != 0)
    y = y + (beta == 1 ? c : c * beta);
  return y.castLike(node.input(0));
}

static Terms convertGroupedMatMul(Node &node) {
  Term groups = node.input(2).ofRank(2);
  Term y = matmul(node.input(0).ofRank(2).unsqueeze({1, 2}).widen(),
                  node.input(1).ofRank(3).gather(groups, 0).widen(),
                  /*transposeLhs=*/false, node.getFlag("transB"))
               .squeeze(2);
  if (Term bias = node.optional(3))
    y = y + bias.gather(groups, 0).widen();
  return y.castLike(node.input(0));
}

/// Elimination with partial pivoting.
static Terms convertDet(Node &node) {
  Term x = node.input(0).ofRank(2, maxRank).widen();
  Term one = x.constant(1).broadcast({x.dims(0, -2), 1, 1});
  Terms last = buildLoop(
      node.builder, x.dim(-1), {}, {x, one},
      [&](Term index, Term, ArrayRef<Term> carried) {
        Term step = index.reshape(1), a = carried[0], rows = a.positions(-2);
        Term best =
            select(rows >= step, a.gather(step, -1).apply("absolute"), -1)
                .reduce("reduction_argmax", -2)
                .toIndex();
        Term order =
            select(rows == step, best, select(rows == best, step, rows));
        a = a.gatherAlong(order.broadcast(a.dims()), -2);
        Term column = a.gather(step, -1), pivot = column.gather(step, -2);
        Term factors =
            select(rows > step, column.apply("divide_no_nan", pivot), 0);
        return Trip{{},
                    {a - factors * a.gather(step, -2),
                     carried[1] * select(best == step, pivot, -pivot)},
                    {}};
      });
  return last[1].squeeze({-2, -1}).castLike(node.input(0));
}

void addLinearAlgebra(ConversionTable &table) {
  table["Det"] = convertDet;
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
