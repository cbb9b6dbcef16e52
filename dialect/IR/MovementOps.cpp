#include "dialect/IR/MovementOps.h"

#include "dialect/IR/Positions.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

#define GET_OP_CLASSES
#include "dialect/IR/MovementOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerMovementOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/MovementOps.cpp.inc"
      >();
}

InferredTypes ReshapeOp::inferResultTypes() {
  Shape wanted = getConstantInts(getShape());
  Shape shape = wanted;
  int64_t *open = llvm::find(shape, -1);
  if (open != shape.end())
    *open = 1;
  if (llvm::any_of(shape, [](int64_t extent) { return extent < 0; }) ||
      !fitsElementLimit(shape))
    return emitOpError() << "shape " << formatShape(wanted)
                         << " is too large or has more than one unknown extent";

  TensorType input = getInput().getType();
  int64_t known = ShapedType::getNumElements(shape);
  if (open != shape.end())
    *open = input.hasStaticShape()
                ? input.getNumElements() / std::max<int64_t>(known, 1)
                : ShapedType::kDynamic;
  if (input.hasStaticShape() &&
      ShapedType::getNumElements(shape) != input.getNumElements())
    return emitOpError() << "cannot reshape " << formatShape(input.getShape())
                         << " to " << formatShape(wanted);
  return inferred(shape, input.getElementType());
}

InferredTypes Flatten2DOp::inferResultTypes() {
  ArrayRef<int64_t> shape = shapeOf(getInput());
  Shape axis = getConstantInts(getAxis());
  int64_t rank = std::ssize(shape);
  if (axis.size() != 1 || axis[0] < -rank || axis[0] > rank)
    return emitOpError() << "cannot flatten rank " << rank << " at "
                         << formatShape(axis);
  int64_t cut = axis[0] < 0 ? axis[0] + rank : axis[0];
  return inferred({multiplyExtents(shape.take_front(cut)),
                   multiplyExtents(shape.drop_front(cut))},
                  elementTypeOf(getInput()));
}

InferredTypes ExpandDimsOp::inferResultTypes() {
  Shape shape(shapeOf(getInput()));
  FailureOr<Shape> axes = getDistinctAxes(
      *this, getAxes(), std::ssize(shape) + elementCountOf(getAxes()));
  if (failed(axes))
    return failure();
  llvm::sort(*axes);
  for (int64_t axis : *axes)
    shape.insert(shape.begin() + axis, 1);
  return inferred(shape, elementTypeOf(getInput()));
}

InferredTypes SqueezeOp::inferResultTypes() {
  TensorType input = getInput().getType();
  FailureOr<Shape> axes = getReducedAxes(*this, getAxes(), input.getRank());
  if (failed(axes))
    return failure();
  if (!getAxes() && !input.hasStaticShape())
    return inferred(UnrankedTensorType::get(input.getElementType()));
  Shape shape;
  for (auto [axis, extent] : llvm::enumerate(input.getShape())) {
    bool isListed = llvm::is_contained(*axes, axis);
    if (isListed && getAxes() && !areCompatible(extent, 1))
      return emitOpError() << "cannot remove axis " << axis << " of extent "
                           << extent;
    if (!isListed || !areCompatible(extent, 1))
      shape.push_back(extent);
  }
  return inferred(shape, input.getElementType());
}

InferredTypes TransposeOp::inferResultTypes() {
  Shape shape(shapeOf(getInput()));
  FailureOr<int64_t> first = getAxis(*this, getFirstAxis(), std::ssize(shape));
  if (failed(first))
    return failure();
  FailureOr<int64_t> second =
      getAxis(*this, getSecondAxis(), std::ssize(shape));
  if (failed(second))
    return failure();
  std::swap(shape[*first], shape[*second]);
  return inferred(shape, elementTypeOf(getInput()));
}

InferredTypes ShapeOp::inferResultTypes() {
  if (failed(verifyPositionsFit(*this, shapeOf(getInput()))))
    return failure();
  return inferred({rankOf(getInput())}, getSi32(getContext()));
}

InferredTypes GetCoordinatesOp::inferResultTypes() {
  FailureOr<Shape> shape = getExtents(*this, getShape());
  if (failed(shape))
    return failure();
  FailureOr<int64_t> axis = mps::getAxis(*this, getAxis(), std::ssize(*shape));
  if (failed(axis) || failed(verifyPositionsFit(*this, (*shape)[*axis])))
    return failure();
  return inferred(*shape, getSi32(getContext()));
}

FailureOr<Shape> ReverseOp::getReversedAxes() {
  int64_t rank = rankOf(getInput());
  if (!getAxes() || elementCountOf(getAxes()) == 0)
    return getReducedAxes(*this, nullptr, rank);
  return getDistinctAxes(*this, getAxes(), rank);
}

InferredTypes ReverseOp::inferResultTypes() {
  if (failed(getReversedAxes()))
    return failure();
  return inferred(getInput().getType());
}

template <typename Op>
static FailureOr<Shape> getCopyCounts(Op op) {
  if (failed(verifyShape(op, op.getMultiplier(), "the multiplier",
                         rankOf(op.getInput()))))
    return failure();
  return getExtents(op, op.getMultiplier());
}

InferredTypes TileOp::inferResultTypes() {
  FailureOr<Shape> shape = getCopyCounts(*this);
  if (failed(shape))
    return failure();
  for (auto [copies, extent] : llvm::zip(*shape, shapeOf(getInput())))
    copies = multiplyExtents(copies, extent);
  return inferred(*shape, elementTypeOf(getInput()));
}

InferredTypes TileGradientOp::inferResultTypes() {
  FailureOr<Shape> counts = getCopyCounts(*this);
  if (failed(counts))
    return failure();
  Shape shape(shapeOf(getInput()));
  for (auto [extent, copies] : llvm::zip(shape, *counts)) {
    if (ShapedType::isDynamic(extent))
      continue;
    if (copies == 0 || extent % copies != 0)
      return emitOpError() << "an extent of " << extent << " does not hold "
                           << copies << " copies";
    extent /= copies;
  }
  return inferred(shape, elementTypeOf(getInput()));
}

InferredTypes StackOp::inferResultTypes() {
  if (getInputs().empty())
    return emitOpError("needs at least one input");
  Shape shape(shapeOf(getInputs().front()));
  FailureOr<int64_t> axis =
      mps::getAxis(*this, getAxis(), std::ssize(shape) + 1);
  if (failed(axis) || failed(verifySameElementType(*this, getInputs())))
    return failure();
  for (Value input : getInputs())
    if (failed(verifyShape(*this, input, "each input", shape)))
      return failure();
  shape.insert(shape.begin() + *axis, std::ssize(getInputs()));
  return inferred(shape, elementTypeOf(getInputs().front()));
}

InferredTypes PermuteOp::inferResultTypes() {
  int64_t rank = rankOf(getInput());
  FailureOr<Shape> order = getAxes(*this, getPermutation(), rank);
  if (failed(order))
    return failure();
  if (std::ssize(*order) != rank || !isPermutationVector(*order))
    return emitOpError() << formatShape(*order) << " is not a permutation of "
                         << rank << " axes";
  return inferred(applyPermutation(shapeOf(getInput()), *order),
                  elementTypeOf(getInput()));
}

InferredTypes BroadcastToOp::inferResultTypes() {
  FailureOr<Shape> shape = getExtents(*this, getShape());
  if (succeeded(shape))
    shape = broadcastShapes(*this, shapeOf(getInput()), *shape);
  if (failed(shape))
    return failure();
  return inferred(*shape, elementTypeOf(getInput()));
}

InferredTypes ConcatOp::inferResultTypes() {
  if (getInputs().empty())
    return emitOpError("needs at least one input");
  Value first = getInputs().front();
  FailureOr<int64_t> axis = mps::getAxis(*this, getAxis(), rankOf(first));
  if (failed(axis) || failed(verifySameElementType(*this, getInputs())))
    return failure();

  Shape shape(shapeOf(first));
  for (Value input : getInputs().drop_front()) {
    auto mismatch = [&] {
      return emitOpError() << "cannot join " << formatShape(shapeOf(first))
                           << " and " << formatShape(shapeOf(input))
                           << " along axis " << *axis;
    };
    if (rankOf(input) != rankOf(first))
      return mismatch();
    for (auto [dim, extent, other] : llvm::enumerate(shape, shapeOf(input))) {
      if (std::cmp_not_equal(dim, *axis)) {
        if (!areCompatible(extent, other))
          return mismatch();
        extent = ShapedType::isDynamic(extent) ? other : extent;
        continue;
      }
      if (getInterleave() && !areCompatible(shapeOf(first)[dim], other))
        return mismatch();
      extent = addExtents(extent, other);
    }
  }
  return inferred(shape, elementTypeOf(first));
}

static FailureOr<Shape> getPieceSizes(SplitOp op, int64_t extent) {
  if (op.getSizes() && op.getNumSplits())
    return op.emitOpError("takes sizes or num_splits, not both");
  if (op.getSizes()) {
    Shape sizes = getConstantInts(op.getSizes());
    int64_t total = 0;
    for (int64_t size : sizes) {
      if (size < 0 || size > maxElementCount - total)
        return op.emitOpError() << "size " << size << " is out of range";
      total += size;
    }
    return sizes;
  }
  int64_t count = op.getNumResults();
  if (count == 0 || op.getNumSplits().value_or(count) != count)
    return op.emitOpError("needs one result for each of num_splits");
  if (ShapedType::isDynamic(extent))
    return Shape(count, extent);
  Shape sizes(count, llvm::divideCeilSigned(extent, count));
  sizes.back() = extent - sizes.front() * (count - 1);
  if (sizes.back() <= 0)
    return op.emitOpError() << "cannot cut an extent of " << extent << " into "
                            << count << " pieces";
  return sizes;
}

InferredTypes SplitOp::inferResultTypes() {
  FailureOr<int64_t> axis = mps::getAxis(*this, getAxis(), rankOf(getInput()));
  if (failed(axis))
    return failure();
  Shape shape(shapeOf(getInput()));
  int64_t extent = shape[*axis];
  FailureOr<Shape> sizes = getPieceSizes(*this, extent);
  if (failed(sizes))
    return failure();
  if (ShapedType::isStatic(extent) && llvm::sum_of(*sizes) != extent)
    return emitOpError() << "sizes " << formatShape(*sizes)
                         << " do not add up to " << extent;
  SmallVector<Type> pieces;
  for (int64_t size : *sizes) {
    shape[*axis] = size;
    pieces.push_back(getInput().getType().clone(shape));
  }
  return pieces;
}

} // namespace mps
