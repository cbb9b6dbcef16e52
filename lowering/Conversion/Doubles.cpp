// The ops whose usual code is good only for f32: functions, which here come
// from the C library, and primitives, which are spelled out as loops.

#include "dialect/IR/ActivationOps.h"
#include "dialect/IR/LinearAlgebraOps.h"
#include "lowering/Conversion/Lowerings.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <numbers>

using namespace mlir;

namespace mps {

using X = ArrayRef<Scalar>;

template <typename Op>
static Scalar call(X x) {
  return x[0].apply<Op>();
}

static Scalar getSigmoid(Scalar x) {
  return 1 / (1 + (-x).apply<math::ExpOp>());
}

static Value lowerSoftmax(LoweringBuilder &builder, SoftmaxOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  Extents shape = extentsOf(op), rows = shape;
  rows[axis] = 1;
  auto fold = [&](Value tensor, double initial, TensorBuilder::Body body) {
    return builder.reshape(
        builder.reduce(tensor, axis, builder.getF64FloatAttr(initial), body),
        rows);
  };
  Value input = builder.get(op.getInput());
  Value peaks = fold(input, -HUGE_VAL, [](X x) { return maximum(x[1], x[0]); });
  Value weights = builder.map(shape, {input, peaks}, [](X x) {
    return (x[0] - x[1]).apply<math::ExpOp>();
  });
  return builder.map(
      shape, {weights, fold(weights, 0, [](X x) { return x[1] + x[0]; })},
      [](X x) { return x[0] / x[1]; });
}

static Value lowerMatmul(LoweringBuilder &builder, MatmulOp op) {
  auto read = [&](Value operand, bool isTransposed) {
    Shape order = llvm::to_vector(llvm::seq(rankOf(operand)));
    if (isTransposed)
      std::swap(order.end()[-2], order.back());
    return builder.permute(builder.get(operand), order);
  };
  return builder.multiplyPlainly(read(op.getLhs(), op.getTransposeLhs()),
                                 read(op.getRhs(), !op.getTransposeRhs()),
                                 extentsOf(op));
}

void addDoubleLowerings(LoweringTable &table) {
  static constexpr std::pair<StringLiteral, LoweringTable::Formula> rows[] = {
      {"acos", call<math::AcosOp>},
      {"acosh", call<math::AcoshOp>},
      {"asin", call<math::AsinOp>},
      {"asinh", call<math::AsinhOp>},
      {"atan", call<math::AtanOp>},
      {"atan2", [](X x) { return x[0].apply<math::Atan2Op>(x[1]); }},
      {"atanh", call<math::AtanhOp>},
      {"cos", call<math::CosOp>},
      {"cosh", call<math::CoshOp>},
      {"erf", call<math::ErfOp>},
      {"exponent", call<math::ExpOp>},
      {"exponent_base_10",
       [](X x) { return x[0].constant(10).apply<math::PowFOp>(x[0]); }},
      {"exponent_base_2", call<math::Exp2Op>},
      {"gelu",
       [](X x) {
         return x[0] * (-x[0] / std::numbers::sqrt2).apply<math::ErfcOp>() / 2;
       }},
      {"logarithm", call<math::LogOp>},
      {"logarithm_base_10", call<math::Log10Op>},
      {"logarithm_base_2", call<math::Log2Op>},
      {"power", [](X x) { return x[0].apply<math::PowFOp>(x[1]); }},
      {"sigmoid", [](X x) { return getSigmoid(x[0]); }},
      {"sigmoid_gradient",
       [](X x) { return x[0] * getSigmoid(x[1]) * getSigmoid(-x[1]); }},
      {"sin", call<math::SinOp>},
      {"sinh", call<math::SinhOp>},
      {"swish", [](X x) { return x[0] * getSigmoid(x[0]); }},
      {"tan", call<math::TanOp>},
      {"tanh", call<math::TanhOp>}};
  for (auto [mnemonic, formula] : rows)
    table.addDouble(mnemonic, formula);
  table.addDouble(lowerMatmul);
  table.addDouble(lowerSoftmax);
}

} // namespace mps
