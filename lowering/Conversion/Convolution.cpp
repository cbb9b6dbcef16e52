// Every convolution runs with its channels last, where oneDNN is fastest. The
// permutes around neighbouring ones cancel when layouts are chosen.

#include "dialect/IR/ConvolutionGeometry.h"
#include "dialect/IR/ConvolutionOps.h"
#include "lowering/Conversion/Lowerings.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace mps {

static SmallVector<NamedAttribute>
getParameters(TensorBuilder &builder, const ConvolutionGeometry &geometry) {
  auto collect = [&](StringRef name, int64_t WindowAxis::*field) {
    Shape values;
    for (const WindowAxis &axis : geometry.window)
      values.push_back(axis.*field);
    return builder.getParameter(name, values);
  };
  return {collect("strides", &WindowAxis::stride),
          collect("dilations", &WindowAxis::dilation),
          collect("pad_before", &WindowAxis::padBefore),
          collect("pad_after", &WindowAxis::padAfter),
          builder.getParameter("groups", geometry.groups)};
}

/// [batch..., spatial..., channel] with the batch as one axis.
static Shape foldBatch(ArrayRef<int64_t> shape, size_t spatialRank) {
  Shape folded = {llvm::product_of(shape.drop_back(spatialRank + 1))};
  llvm::append_range(folded, shape.take_back(spatialRank + 1));
  return folded;
}

/// For an op whose first operands are its data and its weights.
static Value convolve(LoweringBuilder &builder, StringRef primitive,
                      Operation *op, const ConvolutionGeometry &geometry) {
  size_t spatialRank = geometry.window.size();
  Value input =
      builder.permute(builder.get(op->getOperand(0)), geometry.dataOrder);
  input = builder.reshape(input, foldBatch(shapeOf(input), spatialRank));

  Value weights =
      builder.permute(builder.get(op->getOperand(1)), geometry.weightsOrder);
  Shape weightsShape(shapeOf(weights));
  if (weightsShape.size() == spatialRank + 1)
    weightsShape.insert(weightsShape.begin() + 1, 1);
  weights = builder.reshape(weights, weightsShape);

  Shape shape = applyPermutation(shapeOf(op->getResult(0)), geometry.dataOrder);
  Value result = builder.callLibrary(primitive, {input, weights},
                                     foldBatch(shape, spatialRank),
                                     getParameters(builder, geometry));
  return builder.permute(builder.reshape(result, shape),
                         invertPermutationVector(geometry.dataOrder));
}

static Value lowerConv2D(LoweringBuilder &builder, Conv2DOp op) {
  return convolve(builder, "onednn.convolution", op,
                  *getConvolutionGeometry(op, 2, shapeOf(op.getInput()),
                                          shapeOf(op.getWeights())));
}

static Value lowerConv2DDataGradient(LoweringBuilder &builder,
                                     Conv2DDataGradientOp op) {
  return convolve(
      builder, "onednn.transposed_convolution", op,
      *getConvolutionGeometry(op, 2, shapeOf(op), shapeOf(op.getWeights())));
}

static Value lowerDepthwiseConv3D(LoweringBuilder &builder,
                                  DepthwiseConv3DOp op) {
  return convolve(builder, "onednn.convolution", op,
                  *getDepthwise3DGeometry(op, shapeOf(op.getInput()),
                                          shapeOf(op.getWeights())));
}

void addConvolutionLowerings(LoweringTable &table) {
  table.add(lowerConv2D);
  table.add(lowerConv2DDataGradient);
  table.add(lowerDepthwiseConv3D);
}

} // namespace mps
