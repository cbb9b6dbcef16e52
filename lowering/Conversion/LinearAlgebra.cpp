#include "dialect/IR/ElementwiseOps.h"
#include "dialect/IR/LinearAlgebraOps.h"
#include "dialect/IR/MovementOps.h"
#include "dialect/IR/StructureOps.h"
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

namespace {

/// The right operand, as what the primitive has to do while it packs it.
struct RightOperand {
  Value tensor;
  bool isTransposed = false;
  FloatAttr scale;
};

} // namespace

/// Null unless the op multiplies f32 by one number.
static FloatAttr getScale(MultiplyOp op) {
  auto constant = op.getRhs().getDefiningOp<ConstantOp>();
  auto number =
      constant ? dyn_cast<SplatElementsAttr>(constant.getValue()) : nullptr;
  if (!number || !elementTypeOf(op).isF32() ||
      op.getLhs().getType() != op.getType())
    return nullptr;
  return number.getSplatValue<FloatAttr>();
}

/// Keys come transposed, and from PyTorch scaled too. Looking through that lets
/// a product read a KV cache where it lies.
static std::optional<RightOperand> findTransposed(LoweringBuilder &builder,
                                                  Value rhs, FloatAttr scale,
                                                  int depth) {
  if (auto permute = rhs.getDefiningOp<PermuteOp>()) {
    Shape order = *getAxes(permute, permute.getPermutation(), rankOf(rhs));
    std::swap(order.end()[-2], order.back());
    if (order.back() != rankOf(rhs) - 1)
      return std::nullopt;
    Value source = scale ? builder.get(permute.getInput())
                         : builder.getNarrow(permute.getInput());
    return RightOperand{builder.permute(source, order), true, scale};
  }
  if (depth == 0)
    return std::nullopt;
  if (auto product = rhs.getDefiningOp<MultiplyOp>();
      product && !scale && getScale(product))
    return findTransposed(builder, product.getLhs(), getScale(product),
                          depth - 1);

  auto reshape = rhs.getDefiningOp<ReshapeOp>();
  Extents shape = extentsOf(rhs);
  if (!reshape || rankOf(reshape.getInput()) < 2 ||
      extentsOf(reshape.getInput()).takeBack(2) != shape.takeBack(2))
    return std::nullopt;
  std::optional<RightOperand> found =
      findTransposed(builder, reshape.getInput(), scale, depth - 1);
  std::swap(shape.end()[-2], shape.back());
  if (found)
    found->tensor = builder.reshape(found->tensor, shape);
  return found;
}

static Value multiply(LoweringBuilder &builder, MatmulOp op, Value lhs,
                      RightOperand right, Type type) {
  Value rhs = right.tensor;
  Shape order = llvm::to_vector(llvm::seq(rankOf(op)));
  bool transposeLhs = op.getTransposeLhs(),
       transposeRhs = op.getTransposeRhs() != right.isTransposed;
  if (!right.scale && prefersTransposed(op, lhs)) {
    std::swap(order.end()[-2], order.back());
    std::swap(lhs, rhs);
    std::tie(transposeLhs, transposeRhs) =
        std::pair(!transposeRhs, !transposeLhs);
  }
  Value product = builder.contract(
      builder.getAttr<sched::MatmulAttr>(transposeLhs, transposeRhs,
                                         right.scale, /*coding=*/nullptr,
                                         elementTypeOf(lhs).isBF16()),
      builder.raiseRank(lhs, rankOf(op)), builder.raiseRank(rhs, rankOf(op)),
      extentsOf(op).pick(order), type);
  return builder.permute(product, order);
}

static Value lowerMatmul(LoweringBuilder &builder, MatmulOp op) {
  Type type = elementTypeOf(op);
  if (!isa<ComplexType>(type))
    return multiply(
        builder, op, builder.getNarrow(op.getLhs()),
        findTransposed(builder, op.getRhs(), /*scale=*/nullptr, /*depth=*/3)
            .value_or(RightOperand{builder.getNarrow(op.getRhs())}),
        type);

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
                                  {getPart(op.getRhs(), rhsPart)},
                                  builder.getF32Type()));
  return builder.map(extentsOf(op), products, [&](ArrayRef<Scalar> x) {
    return ComplexScalar{x[0] - x[3], x[1] + x[2]}.pack(type);
  });
}

void addLinearAlgebraLowerings(LoweringTable &table) { table.add(lowerMatmul); }

} // namespace mps
