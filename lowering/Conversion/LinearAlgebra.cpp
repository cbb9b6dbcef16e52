#include "dialect/IR/LinearAlgebraOps.h"
#include "lowering/Conversion/Lowerings.h"

using namespace mlir;

namespace mps {

static Value multiply(LoweringBuilder &builder, MatmulOp op, Value lhs,
                      Value rhs) {
  return builder.callLibrary(
      "onednn.matmul",
      {builder.raiseRank(lhs, rankOf(op)), builder.raiseRank(rhs, rankOf(op))},
      shapeOf(op),
      {builder.getParameter("transpose_lhs", op.getTransposeLhs()),
       builder.getParameter("transpose_rhs", op.getTransposeRhs())});
}

static Value lowerMatmul(LoweringBuilder &builder, MatmulOp op) {
  Type type = elementTypeOf(op);
  if (!isa<ComplexType>(type))
    return multiply(builder, op, builder.get(op.getLhs()),
                    builder.get(op.getRhs()));

  auto getPart = [&](Value operand, Scalar ComplexScalar::*part) {
    return builder.mapOperands(
        shapeOf(operand), operand, [&](ArrayRef<Scalar> z) {
          return (ComplexScalar::unpack(z[0], type).*part)
              .to(builder.getF32Type());
        });
  };
  SmallVector<Value> products;
  for (auto lhsPart : {&ComplexScalar::re, &ComplexScalar::im})
    for (auto rhsPart : {&ComplexScalar::re, &ComplexScalar::im})
      products.push_back(multiply(builder, op, getPart(op.getLhs(), lhsPart),
                                  getPart(op.getRhs(), rhsPart)));
  return builder.map(shapeOf(op), products, [&](ArrayRef<Scalar> x) {
    return ComplexScalar{x[0] - x[3], x[1] + x[2]}.pack(type);
  });
}

void addLinearAlgebraLowerings(LoweringTable &table) { table.add(lowerMatmul); }

} // namespace mps
