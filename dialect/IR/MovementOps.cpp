#include "dialect/IR/MovementOps.h"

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
      extent = ShapedType::isDynamic(extent) || ShapedType::isDynamic(other)
                   ? ShapedType::kDynamic
                   : std::min(extent + other, maxElementCount + 1);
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
