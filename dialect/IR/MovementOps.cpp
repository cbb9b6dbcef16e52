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
  Extents wanted = getKnownInts(getShape());
  Extents shape = wanted;
  Extent *open = llvm::find_if(
      shape, [](const Extent &extent) { return decideEqual(extent, -1); });
  if (open != shape.end())
    *open = 1;
  if (llvm::is_contained(shape, ShapedType::kDynamic) ||
      !fitsElementLimit(shape))
    return emitOpError() << "shape " << formatShape(wanted)
                         << " is too large or has more than one unknown extent";

  bool isKnown = isBound(getInput().getType());
  if (open != shape.end()) {
    Extent others = shape.getProduct();
    *open = isKnown ? floorDiv(sizeOf(getInput()),
                               decideAtMost(1, others) ? others : Extent(1))
                    : Extent(ShapedType::kDynamic);
  }
  if (isKnown && !requireEqual(shape.getProduct(), sizeOf(getInput())))
    return emitOpError() << "cannot reshape "
                         << formatShape(extentsOf(getInput())) << " to "
                         << formatShape(wanted);
  return inferred(shape, elementTypeOf(getInput()));
}

InferredTypes Flatten2DOp::inferResultTypes() {
  Extents shape = extentsOf(getInput());
  Shape axis = getConstantInts(getAxis());
  int64_t rank = std::ssize(shape);
  if (axis.size() != 1 || axis[0] < -rank || axis[0] > rank)
    return emitOpError() << "cannot flatten rank " << rank << " at "
                         << formatShape(axis);
  int64_t cut = axis[0] < 0 ? axis[0] + rank : axis[0];
  return inferred({multiplyExtents(shape.takeFront(cut)),
                   multiplyExtents(shape.dropFront(cut))},
                  elementTypeOf(getInput()));
}

InferredTypes ExpandDimsOp::inferResultTypes() {
  Extents shape = extentsOf(getInput());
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
  if (!getAxes() && !isBound(input))
    return inferred(UnrankedTensorType::get(input.getElementType()));
  Extents shape;
  for (auto [axis, extent] : llvm::enumerate(extentsOf(input))) {
    bool isListed = llvm::is_contained(*axes, axis);
    if (isListed && getAxes() && !areCompatible(extent, 1))
      return emitOpError() << "cannot remove axis " << axis << " of extent "
                           << extent.str();
    if (!isListed || (!getAxes() && !decideEqual(extent, 1)))
      shape.push_back(extent);
  }
  return inferred(shape, input.getElementType());
}

InferredTypes TransposeOp::inferResultTypes() {
  Extents shape = extentsOf(getInput());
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
  if (failed(verifyPositionsFit(*this, extentsOf(getInput()))))
    return failure();
  return inferred({rankOf(getInput())}, getSi32(getContext()));
}

InferredTypes GetCoordinatesOp::inferResultTypes() {
  FailureOr<Extents> shape = getExtents(*this, getShape());
  if (failed(shape))
    return failure();
  FailureOr<int64_t> axis = mps::getAxis(*this, getAxis(), std::ssize(*shape));
  if (failed(axis) || failed(verifyPositionsFit(*this, {(*shape)[*axis]})))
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
static FailureOr<Extents> getCopyCounts(Op op) {
  if (failed(verifyShape(op, op.getMultiplier(), "the multiplier",
                         {rankOf(op.getInput())})))
    return failure();
  return getExtents(op, op.getMultiplier());
}

InferredTypes TileOp::inferResultTypes() {
  FailureOr<Extents> shape = getCopyCounts(*this);
  if (failed(shape))
    return failure();
  for (auto [copies, extent] : llvm::zip(*shape, extentsOf(getInput())))
    copies = multiplyExtents(copies, extent);
  return inferred(*shape, elementTypeOf(getInput()));
}

InferredTypes TileGradientOp::inferResultTypes() {
  FailureOr<Extents> counts = getCopyCounts(*this);
  if (failed(counts))
    return failure();
  Extents shape = extentsOf(getInput());
  for (auto [extent, copies] : llvm::zip(shape, *counts)) {
    if (extent.isUnknown())
      continue;
    if (!requireMultiple(extent, copies))
      return emitOpError() << "an extent of " << extent.str()
                           << " does not hold " << copies.str() << " copies";
    extent = floorDiv(extent, copies);
  }
  return inferred(shape, elementTypeOf(getInput()));
}

InferredTypes StackOp::inferResultTypes() {
  if (getInputs().empty())
    return emitOpError("needs at least one input");
  Extents shape = extentsOf(getInputs().front());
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
  return inferred(extentsOf(getInput()).pick(*order),
                  elementTypeOf(getInput()));
}

InferredTypes BroadcastToOp::inferResultTypes() {
  FailureOr<Extents> shape = getExtents(*this, getShape());
  if (succeeded(shape))
    shape = broadcastShapes(*this, extentsOf(getInput()), *shape);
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

  Extents shape = extentsOf(first);
  for (Value input : getInputs().drop_front()) {
    auto mismatch = [&] {
      return emitOpError() << "cannot join " << formatShape(extentsOf(first))
                           << " and " << formatShape(extentsOf(input))
                           << " along axis " << *axis;
    };
    if (rankOf(input) != rankOf(first))
      return mismatch();
    for (auto [dim, extent, other] : llvm::enumerate(shape, extentsOf(input))) {
      if (std::cmp_not_equal(dim, *axis)) {
        if (!areCompatible(extent, other))
          return mismatch();
        extent = extent.isUnknown() ? other : extent;
        continue;
      }
      if (getInterleave() && !areCompatible(extentsOf(first)[dim], other))
        return mismatch();
      extent = addExtents(extent, other);
    }
  }
  return inferred(shape, elementTypeOf(first));
}

static FailureOr<Extents> getPieceSizes(SplitOp op, const Extent &extent) {
  if (op.getSizes() && op.getNumSplits())
    return op.emitOpError("takes sizes or num_splits, not both");
  if (op.getSizes()) {
    Extents sizes = getKnownInts(op.getSizes());
    Extent total = 0;
    for (const Extent &size : sizes) {
      if (!requireAtMost(0, size) ||
          !requireAtMost(size, maxElementCount - total))
        return op.emitOpError() << "size " << size.str() << " is out of range";
      total += size;
    }
    return sizes;
  }
  int64_t count = op.getNumResults();
  if (count == 0 || op.getNumSplits().value_or(count) != count)
    return op.emitOpError("needs one result for each of num_splits");
  if (extent.isUnknown())
    return Extents(count, extent);
  Extents sizes(count, ceilDiv(extent, count));
  sizes.back() = extent - sizes.front() * (count - 1);
  if (!requireAtMost(1, sizes.back()))
    return op.emitOpError() << "cannot cut an extent of " << extent.str()
                            << " into " << count << " pieces";
  return sizes;
}

InferredTypes SplitOp::inferResultTypes() {
  FailureOr<int64_t> axis = mps::getAxis(*this, getAxis(), rankOf(getInput()));
  if (failed(axis))
    return failure();
  Extents shape = extentsOf(getInput());
  Extent extent = shape[*axis];
  FailureOr<Extents> sizes = getPieceSizes(*this, extent);
  if (failed(sizes))
    return failure();
  if (!extent.isUnknown() && !requireEqual(llvm::sum_of(*sizes), extent))
    return emitOpError() << "sizes " << formatShape(*sizes)
                         << " do not add up to " << extent.str();
  SmallVector<Type> pieces;
  for (const Extent &size : *sizes) {
    shape[*axis] = size;
    pieces.push_back(getTensorType(shape, elementTypeOf(getInput())));
  }
  return pieces;
}

} // namespace mps
