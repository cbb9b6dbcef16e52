#include "dialect/IR/LinearAlgebraOps.h"
#include "lowering/Conversion/Lowerings.h"
#include "lowering/Sched/Ops.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace mps {

/// The kernels pack their right operand, and run their vectors along its
/// columns. So weights times a few vectors are best computed transposed.
static bool prefersTransposed(MatmulOp op, Value lhs) {
  constexpr int64_t fewColumns = 16;
  Extents matrix = extentsOf(op).takeBack(2);
  return lhs.getDefiningOp<sched::WeightOp>() &&
         isProvablyAtMost(matrix[1], fewColumns - 1) &&
         matrix[0].estimate() > matrix[1].estimate();
}

static Value multiply(LoweringBuilder &builder, MatmulOp op, Value lhs,
                      Value rhs, Type type) {
  Shape order = llvm::to_vector(llvm::seq(rankOf(op)));
  bool transposeLhs = op.getTransposeLhs(), transposeRhs = op.getTransposeRhs();
  if (prefersTransposed(op, lhs)) {
    std::swap(order.end()[-2], order.back());
    std::swap(lhs, rhs);
    std::tie(transposeLhs, transposeRhs) =
        std::pair(!transposeRhs, !transposeLhs);
  }
  Value product = builder.contract(
      builder.getAttr<sched::MatmulAttr>(transposeLhs, transposeRhs),
      builder.raiseRank(lhs, rankOf(op)), builder.raiseRank(rhs, rankOf(op)),
      extentsOf(op).pick(order), type);
  return builder.permute(product, order);
}

static Value lowerMatmul(LoweringBuilder &builder, MatmulOp op) {
  Type type = elementTypeOf(op);
  if (!isa<ComplexType>(type))
    return multiply(builder, op, builder.getNarrow(op.getLhs()),
                    builder.getNarrow(op.getRhs()), type);

  auto getPart = [&](Value operand, Scalar ComplexScalar::*part) {
    return builder.mapOperands(
        extentsOf(operand), operand, [&](ArrayRef<Scalar> z) {
          return (ComplexScalar::unpack(z[0], type).*part)
              .to(builder.getF32Type());
        });
  };
  SmallVector<Value> products;
  for (auto lhsPart : {&ComplexScalar::re, &ComplexScalar::im})
    for (auto rhsPart : {&ComplexScalar::re, &ComplexScalar::im})
      products.push_back(multiply(builder, op, getPart(op.getLhs(), lhsPart),
                                  getPart(op.getRhs(), rhsPart),
                                  builder.getF32Type()));
  return builder.map(extentsOf(op), products, [&](ArrayRef<Scalar> x) {
    return ComplexScalar{x[0] - x[3], x[1] + x[2]}.pack(type);
  });
}

void addLinearAlgebraLowerings(LoweringTable &table) { table.add(lowerMatmul); }

} // namespace mps
