#include "dialect/IR/BlockOps.h"

#include "dialect/IR/ShapeRules.h"

#define GET_OP_CLASSES
#include "dialect/IR/BlockOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerBlockOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/BlockOps.cpp.inc"
      >();
}

FailureOr<BlockGeometry> getBlockGeometry(Operation *op) {
  BlockGeometry geometry{.isPixelShuffle =
                             isFlagSet(op->getAttr("pixel_shuffle"))};
  Shape axes;
  if (auto size = op->getAttrOfType<IntegerAttr>("block_size")) {
    geometry.block.assign(2, getInt64(size));
    // The height comes before the width.
    for (unsigned operand : {2, 1, 3})
      axes.append(getConstantInts(op->getOperand(operand)));
  } else {
    geometry.block = getConstantInts(op->getOperand(3));
    for (unsigned operand : {1, 2})
      axes.append(getConstantInts(op->getOperand(operand)));
  }
  if (axes.size() != geometry.block.size() + 1 ||
      llvm::any_of(geometry.block, [](int64_t n) { return n < 1; }) ||
      !fitsElementLimit(geometry.block))
    return op->emitOpError()
           << "cannot use the block " << formatShape(geometry.block)
           << " on the axes " << formatShape(axes);

  for (int64_t given : axes) {
    FailureOr<int64_t> axis =
        normalizeAxis(op, given, rankOf(op->getOperand(0)));
    if (failed(axis))
      return failure();
    if (llvm::is_contained(geometry.spatialAxes, *axis))
      return op->emitOpError() << "repeats an axis in " << formatShape(axes);
    geometry.spatialAxes.push_back(*axis);
  }
  geometry.depthAxis = geometry.spatialAxes.pop_back_val();
  return geometry;
}

static InferredTypes inferBlocks(Operation *op, bool isToSpace) {
  FailureOr<BlockGeometry> geometry = getBlockGeometry(op);
  if (failed(geometry))
    return failure();
  Extents shape = extentsOf(op->getOperand(0));
  for (auto [axis, size] : llvm::zip(geometry->spatialAxes, geometry->block)) {
    Extent &shrinking = shape[isToSpace ? geometry->depthAxis : axis];
    Extent &growing = shape[isToSpace ? axis : geometry->depthAxis];
    growing = multiplyExtents(growing, size);
    if (shrinking.isUnknown())
      continue;
    if (!requireMultiple(shrinking, size))
      return op->emitOpError() << "the block " << formatShape(geometry->block)
                               << " does not divide "
                               << formatShape(extentsOf(op->getOperand(0)));
    shrinking = floorDiv(shrinking, size);
  }
  return inferred(shape, elementTypeOf(op->getOperand(0)));
}

InferredTypes SpaceToDepth2DOp::inferResultTypes() {
  return inferBlocks(*this, /*isToSpace=*/false);
}
InferredTypes DepthToSpace2DOp::inferResultTypes() {
  return inferBlocks(*this, /*isToSpace=*/true);
}
InferredTypes SpaceToBatchOp::inferResultTypes() {
  return inferBlocks(*this, /*isToSpace=*/false);
}
InferredTypes BatchToSpaceOp::inferResultTypes() {
  return inferBlocks(*this, /*isToSpace=*/true);
}

} // namespace mps
