#include "dialect/IR/ConvolutionOps.h"

#include "dialect/IR/ConvolutionGeometry.h"
#include "mlir/IR/TypeUtilities.h"

#define GET_OP_CLASSES
#include "dialect/IR/ConvolutionOps.cpp.inc"

using namespace mlir;

namespace mps {

void registerConvolutionOps(MPSDialect &dialect) {
  dialect.addFamily<
#define GET_OP_LIST
#include "dialect/IR/ConvolutionOps.cpp.inc"
      >();
}

InferredTypes Conv2DOp::inferResultTypes() {
  FailureOr<ConvolutionGeometry> geometry = getConvolutionGeometry(
      *this, 2, shapeOf(getInput()), shapeOf(getWeights()));
  if (failed(geometry))
    return failure();
  return inferred(geometry->outputShape, elementTypeOf(getInput()));
}

InferredTypes Conv2DDataGradientOp::inferResultTypes() {
  FailureOr<Shape> shape = getExtents(*this, getShape());
  if (failed(shape) ||
      failed(verifySameElementType(*this, {getInput(), getWeights()})))
    return failure();
  FailureOr<ConvolutionGeometry> geometry =
      getConvolutionGeometry(*this, 2, *shape, shapeOf(getWeights()));
  if (failed(geometry))
    return failure();
  if (failed(verifyCompatibleShape(geometry->outputShape, shapeOf(getInput()))))
    return emitOpError() << "convolving " << formatShape(*shape) << " gives "
                         << formatShape(geometry->outputShape)
                         << ", but the input is "
                         << formatShape(shapeOf(getInput()));
  return inferred(*shape, elementTypeOf(getInput()));
}

InferredTypes DepthwiseConv3DOp::inferResultTypes() {
  FailureOr<ConvolutionGeometry> geometry =
      getDepthwise3DGeometry(*this, shapeOf(getInput()), shapeOf(getWeights()));
  if (failed(geometry))
    return failure();
  return inferred(geometry->outputShape, elementTypeOf(getInput()));
}

} // namespace mps
