#include "dialect/IR/SliceOps.h"

#include "dialect/IR/SliceGeometry.h"
#include "mlir/IR/TypeUtilities.h"

#define GET_OP_CLASSES
#include "dialect/IR/SliceOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerSliceOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/SliceOps.cpp.inc"
      >();
}

InferredTypes StridedSliceOp::inferResultTypes() {
  FailureOr<SliceGeometry> geometry =
      getSliceGeometry(*this, shapeOf(getInput()), SliceBounds::of(*this));
  if (failed(geometry))
    return failure();
  return inferred(getSliceShape(*geometry), elementTypeOf(getInput()));
}

InferredTypes StridedSliceUpdateOp::inferResultTypes() {
  FailureOr<SliceGeometry> geometry =
      getSliceGeometry(*this, shapeOf(getInput()), SliceBounds::of(*this));
  if (failed(geometry) ||
      failed(verifySameElementType(*this, {getInput(), getUpdate()})))
    return failure();
  Shape shape = getSliceShape(*geometry);
  if (failed(verifyCompatibleShape(shape, shapeOf(getUpdate()))))
    return emitOpError() << "replaces a slice of shape " << formatShape(shape)
                         << " with one of shape "
                         << formatShape(shapeOf(getUpdate()));
  return inferred(getInput().getType());
}

} // namespace mps
