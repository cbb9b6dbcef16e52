#include "dialect/IR/OrderingOps.h"

#include "dialect/IR/Positions.h"
#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/OrderingOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerOrderingOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/OrderingOps.cpp.inc"
      >();
}

/// The shape of the first `k` along the axis, or of all if there is no `k`.
template <typename Op>
static FailureOr<Extents> getSortedShape(Op op, Value k) {
  Extents shape = extentsOf(op.getInput());
  FailureOr<int64_t> axis = getAxisOrLast(op, op.getAxis(), std::ssize(shape));
  if (failed(axis))
    return failure();
  Extent &extent = shape[*axis];
  if (failed(verifyPositionsFit(op, {extent})))
    return failure();
  FailureOr<Extent> count = k ? getCount(op, k, "k") : extent;
  if (failed(count))
    return failure();
  if (!extent.isUnknown() && !requireAtMost(*count, extent))
    return op.emitOpError() << "cannot take " << count->str() << " of "
                            << extent.str() << " elements";
  extent = *count;
  return shape;
}

template <typename Op>
static InferredTypes inferValuesAndIndices(Op op, Value k) {
  FailureOr<Extents> shape = getSortedShape(op, k);
  if (failed(shape))
    return failure();
  return SmallVector<Type>{getTensorType(*shape, elementTypeOf(op.getInput())),
                           getTensorType(*shape, getSi32(op.getContext()))};
}

template <typename Op>
static InferredTypes inferGradient(Op op) {
  FailureOr<Extents> shape = getSortedShape(op, op.getK());
  if (failed(shape) ||
      failed(verifyShape(op, op.getGradient(), "the gradient", *shape)))
    return failure();
  return inferred(extentsOf(op.getInput()), elementTypeOf(op.getGradient()));
}

InferredTypes ArgSortOp::inferResultTypes() {
  InferredTypes both = inferValuesAndIndices(*this, nullptr);
  return failed(both) ? both : inferred(both->back());
}

InferredTypes SortOp::inferResultTypes() {
  return inferValuesAndIndices(*this, nullptr);
}
InferredTypes TopKOp::inferResultTypes() {
  return inferValuesAndIndices(*this, getK());
}
InferredTypes BottomKOp::inferResultTypes() {
  return inferValuesAndIndices(*this, getK());
}
InferredTypes TopKGradientOp::inferResultTypes() {
  return inferGradient(*this);
}
InferredTypes BottomKGradientOp::inferResultTypes() {
  return inferGradient(*this);
}

} // namespace mps
