#include "dialect/IR/IndexingOps.h"
#include "dialect/IR/Positions.h"

#define GET_OP_CLASSES
#include "dialect/IR/IndexingOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerIndexingOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/IndexingOps.cpp.inc"
      >();
}

/// The shape of the elements that the op addresses. So for the next two.
template <typename Op>
static FailureOr<Shape> getShapeAlongAxis(Op op) {
  ArrayRef<int64_t> data = shapeOf(op.getInput());
  Shape shape(shapeOf(op.getIndices()));
  FailureOr<int64_t> axis = getAxis(op, op.getAxis(), std::ssize(data));
  if (failed(axis))
    return failure();
  bool matches = shape.size() == data.size();
  for (int64_t dim = 0; matches && dim < std::ssize(data); ++dim)
    matches = dim == *axis || areCompatible(shape[dim], data[dim]);
  if (!matches)
    return op.emitOpError()
           << "indices " << formatShape(shape) << " must match the data "
           << formatShape(data) << " off axis " << *axis;
  return shape;
}

template <typename Op>
static LogicalResult verifyBatch(Op op, int64_t batchRank, int64_t limit) {
  if (batchRank < 0 || batchRank > limit ||
      !llvm::all_of_zip(shapeOf(op.getInput()).take_front(batchRank),
                        shapeOf(op.getIndices()).take_front(batchRank),
                        areCompatible))
    return op.emitOpError() << "cannot take " << batchRank << " batch axes of "
                            << formatShape(shapeOf(op.getInput())) << " and "
                            << formatShape(shapeOf(op.getIndices()));
  return success();
}

template <typename Op>
static FailureOr<Shape> getShapeOfSlices(Op op, int64_t batchRank) {
  ArrayRef<int64_t> data = shapeOf(op.getInput());
  FailureOr<int64_t> axis = getAxis(op, op.getAxis(), std::ssize(data));
  if (failed(axis) ||
      failed(
          verifyBatch(op, batchRank, std::min(*axis, rankOf(op.getIndices())))))
    return failure();
  Shape shape(data.take_front(*axis));
  llvm::append_range(shape, shapeOf(op.getIndices()).drop_front(batchRank));
  llvm::append_range(shape, data.drop_front(*axis + 1));
  return shape;
}

/// Nothing if the rank is not yet known.
template <typename Op>
static FailureOr<std::optional<Shape>> getShapeAtCoordinates(Op op) {
  ArrayRef<int64_t> data = shapeOf(op.getInput());
  ArrayRef<int64_t> indices = shapeOf(op.getIndices());
  int64_t batchRank = op.getBatchDims();
  if (failed(verifyBatch(op, batchRank,
                         std::min(std::ssize(data), std::ssize(indices) - 1))))
    return failure();
  if (ShapedType::isDynamic(indices.back()))
    return std::optional<Shape>();
  if (batchRank + indices.back() > std::ssize(data))
    return op.emitOpError() << "has " << indices.back() << " coordinates for "
                            << formatShape(data);
  Shape shape(indices.drop_back());
  llvm::append_range(shape, data.drop_front(batchRank + indices.back()));
  return std::optional(shape);
}

static InferredTypes inferGather(Value input, const FailureOr<Shape> &shape) {
  if (failed(shape))
    return failure();
  return inferred(*shape, elementTypeOf(input));
}

InferredTypes GatherAlongAxisOp::inferResultTypes() {
  return inferGather(getInput(), getShapeAlongAxis(*this));
}

InferredTypes GatherOp::inferResultTypes() {
  return inferGather(getInput(), getShapeOfSlices(*this, getBatchDims()));
}

InferredTypes GatherNDOp::inferResultTypes() {
  FailureOr<std::optional<Shape>> shape = getShapeAtCoordinates(*this);
  if (failed(shape))
    return failure();
  return inferred(*shape ? Type(getInput().getType().clone(**shape))
                         : UnrankedTensorType::get(elementTypeOf(getInput())));
}

template <typename Op>
static InferredTypes inferScatter(Op op, const FailureOr<Shape> &shape) {
  if (failed(shape) ||
      failed(verifySameElementType(op, {op.getInput(), op.getUpdates()})) ||
      failed(verifyShape(op, op.getUpdates(), "the updates", *shape)))
    return failure();
  Type type = elementTypeOf(op.getInput());
  bool isOrdering =
      op.getMode() == ScatterMode::min || op.getMode() == ScatterMode::max;
  bool isAllowed = isOrdering ? !isa<ComplexType>(type) : !type.isInteger(1);
  if (op.getMode() != ScatterMode::set && !isAllowed)
    return op.emitOpError() << "cannot " << stringifyEnum(op.getMode())
                            << " elements of " << type;
  return inferred(op.getInput().getType());
}

InferredTypes ScatterOp::inferResultTypes() {
  return inferScatter(*this, getShapeOfSlices(*this, 0));
}

InferredTypes ScatterAlongAxisOp::inferResultTypes() {
  return inferScatter(*this, getShapeAlongAxis(*this));
}

InferredTypes ScatterNDOp::inferResultTypes() {
  FailureOr<std::optional<Shape>> shape = getShapeAtCoordinates(*this);
  if (failed(shape))
    return failure();
  return inferScatter(*this, shape->value_or(Shape(shapeOf(getUpdates()))));
}

InferredTypes NonZeroOp::inferResultTypes() {
  FailureOr<int64_t> count = getCount()
                                 ? mps::getCount(*this, getCount(), "the count")
                                 : ShapedType::kDynamic;
  if (failed(count) || failed(verifyPositionsFit(*this, shapeOf(getInput()))))
    return failure();
  return inferred({*count, rankOf(getInput())}, getSi32(getContext()));
}

InferredTypes OneHotOp::inferResultTypes() {
  Shape shape(shapeOf(getIndices()));
  FailureOr<int64_t> axis =
      normalizeAxis(*this, getAxis(), std::ssize(shape) + 1);
  if (failed(axis) ||
      failed(verifyScalar(*this, getOnValue(), "the on value")) ||
      failed(verifyScalar(*this, getOffValue(), "the off value")))
    return failure();
  FailureOr<int64_t> depth = getCount(*this, getDepth(), "the depth");
  if (failed(depth))
    return failure();
  shape.insert(shape.begin() + *axis, *depth);
  return inferredAs(*this, shape, getDtype());
}

} // namespace mps
