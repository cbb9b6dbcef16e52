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
static FailureOr<Extents> getShapeAlongAxis(Op op) {
  Extents data = extentsOf(op.getInput());
  Extents shape = extentsOf(op.getIndices());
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
      !llvm::all_of_zip(extentsOf(op.getInput()).takeFront(batchRank),
                        extentsOf(op.getIndices()).takeFront(batchRank),
                        areCompatible))
    return op.emitOpError() << "cannot take " << batchRank << " batch axes of "
                            << formatShape(extentsOf(op.getInput())) << " and "
                            << formatShape(extentsOf(op.getIndices()));
  return success();
}

template <typename Op>
static FailureOr<Extents> getShapeOfSlices(Op op, int64_t batchRank) {
  Extents data = extentsOf(op.getInput());
  FailureOr<int64_t> axis = getAxis(op, op.getAxis(), std::ssize(data));
  if (failed(axis) ||
      failed(
          verifyBatch(op, batchRank, std::min(*axis, rankOf(op.getIndices())))))
    return failure();
  Extents shape = data.takeFront(*axis);
  llvm::append_range(shape, extentsOf(op.getIndices()).dropFront(batchRank));
  llvm::append_range(shape, data.dropFront(*axis + 1));
  return shape;
}

/// Nothing if the rank is not yet known.
template <typename Op>
static FailureOr<std::optional<Extents>> getShapeAtCoordinates(Op op) {
  Extents data = extentsOf(op.getInput());
  Extents indices = extentsOf(op.getIndices());
  int64_t batchRank = op.getBatchDims();
  if (failed(verifyBatch(op, batchRank,
                         std::min(std::ssize(data), std::ssize(indices) - 1))))
    return failure();
  if (indices.back().isUnknown())
    return std::optional<Extents>();
  int64_t count = indices.back();
  if (batchRank + count > std::ssize(data))
    return op.emitOpError()
           << "has " << count << " coordinates for " << formatShape(data);
  Extents shape = indices.dropBack();
  llvm::append_range(shape, data.dropFront(batchRank + count));
  return std::optional(shape);
}

static InferredTypes inferGather(Value input, const FailureOr<Extents> &shape) {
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
  FailureOr<std::optional<Extents>> shape = getShapeAtCoordinates(*this);
  if (failed(shape))
    return failure();
  return inferred(*shape
                      ? Type(getTensorType(**shape, elementTypeOf(getInput())))
                      : UnrankedTensorType::get(elementTypeOf(getInput())));
}

template <typename Op>
static InferredTypes inferScatter(Op op, const FailureOr<Extents> &shape) {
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
  FailureOr<std::optional<Extents>> shape = getShapeAtCoordinates(*this);
  if (failed(shape))
    return failure();
  return inferScatter(*this, shape->value_or(extentsOf(getUpdates())));
}

InferredTypes NonZeroOp::inferResultTypes() {
  FailureOr<Extent> count = getCount()
                                ? mps::getCount(*this, getCount(), "the count")
                                : Extent(ShapedType::kDynamic);
  if (failed(count) || failed(verifyPositionsFit(*this, extentsOf(getInput()))))
    return failure();
  return inferred({*count, rankOf(getInput())}, getSi32(getContext()));
}

InferredTypes OneHotOp::inferResultTypes() {
  Extents shape = extentsOf(getIndices());
  FailureOr<int64_t> axis =
      normalizeAxis(*this, getAxis(), std::ssize(shape) + 1);
  if (failed(axis) ||
      failed(verifyScalar(*this, getOnValue(), "the on value")) ||
      failed(verifyScalar(*this, getOffValue(), "the off value")))
    return failure();
  FailureOr<Extent> depth = getCount(*this, getDepth(), "the depth");
  if (failed(depth))
    return failure();
  shape.insert(shape.begin() + *axis, *depth);
  return inferredAs(*this, shape, getDtype());
}

} // namespace mps
