#include "dialect/IR/SliceOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

/// The starts, ends and strides of a window with unit strides.
static SmallVector<Value> getBounds(DecompositionBuilder &builder, Value starts,
                                    ArrayRef<int64_t> sizes,
                                    ArrayRef<int64_t> shape) {
  Value strides = builder.ints(Shape(sizes.size(), 1));
  // The ends of a window that moves at run time are not looked at.
  if (!isConstantInts(starts))
    return {starts, starts, strides};
  Shape firsts = getConstantInts(starts), ends;
  for (auto [first, size, extent] : llvm::zip(firsts, sizes, shape)) {
    first += first < 0 ? extent : 0;
    ends.push_back(first + size);
  }
  return {builder.ints(firsts), builder.ints(ends), strides};
}

/// `shape` with its leading extents replaced by `sizes`.
static Shape getWindowShape(ArrayRef<int64_t> shape, ArrayRef<int64_t> sizes) {
  Shape window(shape);
  llvm::copy(sizes, window.begin());
  return window;
}

static Term takeWindow(DecompositionBuilder &builder, Value input, Value starts,
                       ArrayRef<int64_t> sizes) {
  SmallVector<Value> operands = {input};
  operands.append(getBounds(builder, starts, sizes, shapeOf(input)));
  auto type = RankedTensorType::get(getWindowShape(shapeOf(input), sizes),
                                    elementTypeOf(input));
  return builder.get(StridedSliceOp::create(builder, type, operands));
}

static Term decomposeSlice(DecompositionBuilder &builder, SliceOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  Value starts;
  if (isConstantInts(op.getStart())) {
    Shape values(axis, 0);
    values.append(getConstantInts(op.getStart()));
    starts = builder.ints(values);
  } else {
    starts = builder.get(op.getStart()).reshape(1).pad(axis, 0);
  }
  return takeWindow(builder, op.getInput(), starts,
                    shapeOf(op).take_front(axis + 1));
}

static Term decomposeDynamicSlice(DecompositionBuilder &builder,
                                  DynamicSliceOp op) {
  return takeWindow(builder, op.getInput(), op.getStarts(),
                    getConstantInts(op.getSizes()));
}

static Term decomposeDynamicSliceGradient(DecompositionBuilder &builder,
                                          DynamicSliceGradientOp op) {
  Shape sizes = getConstantInts(op.getSizes());
  Term gradient =
      builder.get(op.getGradient()).reshape(getWindowShape(shapeOf(op), sizes));
  SmallVector<Value> operands = {gradient};
  operands.append(getBounds(builder, op.getStarts(), sizes, shapeOf(op)));
  return gradient.constant(0)
      .broadcast(shapeOf(op))
      .apply("strided_slice_update", operands);
}

static Term decomposeStridedSliceGradient(DecompositionBuilder &builder,
                                          StridedSliceGradientOp op) {
  Term gradient = builder.get(op.getGradInput());
  return gradient.constant(0)
      .broadcast(shapeOf(op))
      .apply("strided_slice_update",
             {gradient, op.getStarts(), op.getEnds(), op.getStrides()},
             op->getAttrDictionary().getValue());
}

void addSliceDecompositions(DecompositionTable &table) {
  table.add(decomposeSlice);
  table.add(decomposeDynamicSlice);
  table.add(decomposeDynamicSliceGradient);
  table.add(decomposeStridedSliceGradient);
}

} // namespace mps
