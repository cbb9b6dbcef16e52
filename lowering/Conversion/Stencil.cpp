#include "dialect/IR/StencilOps.h"
#include "lowering/Conversion/Boundary.h"
#include "lowering/Conversion/Combiners.h"
#include "lowering/Conversion/Lowerings.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace mps {

/// The products of every window, as [result..., tap...]. They are fused
/// into their reduction, and never stored.
static Value getProducts(LoweringBuilder &builder, StencilOp op) {
  Extents shape = extentsOf(op);
  llvm::append_range(shape, extentsOf(op.getWeights()));
  AffineMap identity = builder.getMultiDimIdentityMap(shape.size());
  ArrayRef<AffineExpr> dims = identity.getResults();
  return builder.map(
      shape, builder.get(op.getWeights()), [&](ArrayRef<Scalar> weight) {
        return weight[0].to(getWideType(weight[0].getType())) *
               readWindowCell(builder, builder.get(op.getInput()),
                              *op.getWindow(), dims.take_front(rankOf(op)),
                              dims.drop_front(rankOf(op)), std::ssize(dims),
                              op.getBoundaryMode(), op.getFill());
      });
}

static Shape getTapAxes(StencilOp op) {
  return llvm::to_vector(
      llvm::seq(rankOf(op), rankOf(op) + rankOf(op.getWeights())));
}

/// The ARGUMENT modes give the value that they look for.
static Value reduceProducts(LoweringBuilder &builder, StencilOp op) {
  auto fold = [&](Type type, double initial, auto combine) {
    return builder.reduce(
        getProducts(builder, op), getTapAxes(op),
        builder.getFloatAttr(type, initial),
        [&](ArrayRef<Scalar> x) { return combine(x[1], x[0].to(type)); });
  };
  Type wide = getWideType(elementTypeOf(op.getInput()));
  switch (op.getReductionMode()) {
  case ReductionMode::MIN:
  case ReductionMode::ARGUMENT_MIN:
    return fold(wide, HUGE_VAL, minimumNumber);
  case ReductionMode::MAX:
  case ReductionMode::ARGUMENT_MAX:
    return fold(wide, -HUGE_VAL, maximumNumber);
  case ReductionMode::PRODUCT:
    return fold(builder.getF64Type(), 1, std::multiplies());
  case ReductionMode::SUM:
    break;
  }
  return fold(getAccumulatorType(wide, sizeOf(op.getWeights())), 0,
              std::plus());
}

/// The first tap whose product is `best`, or -1: as an unsigned number that
/// loses to every tap.
static Value findFirstTap(LoweringBuilder &builder, StencilOp op, Value best) {
  Value products = getProducts(builder, op);
  AffineMap identity = builder.getMultiDimIdentityMap(rankOf(products));
  AffineExpr tap = linearize(builder.getContext(),
                             identity.getResults().drop_front(rankOf(op)),
                             computeStrides(shapeOf(op.getWeights())));
  Value candidates = builder.map(
      extentsOf(products), {products, best},
      {identity, identity.dropResults(getTapAxes(op))},
      [&](ArrayRef<Scalar> x) {
        Scalar position =
            builder.index(tap, rankOf(products)).to(builder.getI32Type());
        return select(x[0] == x[1], position, position.constant(-1));
      });
  return builder.reduce(
      candidates, getTapAxes(op), builder.getI32IntegerAttr(-1),
      [](ArrayRef<Scalar> x) { return x[1].apply<arith::MinUIOp>(x[0]); });
}

static Value lowerStencil(LoweringBuilder &builder, StencilOp op) {
  Value reduced = reduceProducts(builder, op);
  return op.givesPositions()
             ? findFirstTap(builder, op, reduced)
             : builder.convertFloats(reduced, elementTypeOf(op));
}

void addStencilLowerings(LoweringTable &table) { table.add(lowerStencil); }

} // namespace mps
