#include "dialect/IR/SliceOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"

using namespace mlir;

namespace mps {

/// The starts, ends and strides of a window with unit strides.
static Terms getBounds(GraphBuilder &builder, Term starts, const Extents &sizes,
                       const Extents &shape) {
  Term strides = builder.ints(Shape(sizes.size(), 1));
  // The ends of a window that moves at run time are not looked at.
  if (!isConstantInts(starts))
    return {starts, starts, strides};
  Extents firsts = getKnownInts(starts), ends;
  for (auto [first, size, extent] : llvm::zip(firsts, sizes, shape)) {
    if (!decideAtMost(0, first))
      first += extent;
    ends.push_back(first + size);
  }
  return {builder.ints(firsts), builder.ints(ends), strides};
}

/// `shape` with its leading extents replaced by `sizes`.
static Extents getWindowShape(const Extents &shape, const Extents &sizes) {
  Extents window = shape;
  llvm::copy(sizes, window.begin());
  return window;
}

static Term takeWindow(GraphBuilder &builder, Value input, Term starts,
                       const Extents &sizes) {
  SmallVector<Value> operands = {input};
  llvm::append_range(operands,
                     getBounds(builder, starts, sizes, extentsOf(input)));
  auto type = getTensorType(getWindowShape(extentsOf(input), sizes),
                            elementTypeOf(input));
  return builder.get(StridedSliceOp::create(builder, type, operands));
}

static Term decomposeSlice(GraphBuilder &builder, SliceOp op) {
  int64_t axis = *getAxis(op, op.getAxis(), rankOf(op));
  Term start = builder.get(op.getStart());
  Term starts = isConstantInts(start)
                    ? builder.ints({Shape(axis, 0), getKnownInts(start)})
                    : start.reshape(1).pad(0, axis, 0);
  return takeWindow(builder, op.getInput(), starts,
                    extentsOf(op).takeFront(axis + 1));
}

static Term decomposeDynamicSlice(GraphBuilder &builder, DynamicSliceOp op) {
  return takeWindow(builder, op.getInput(), builder.get(op.getStarts()),
                    getKnownInts(op.getSizes()));
}

static Term decomposeDynamicSliceGradient(GraphBuilder &builder,
                                          DynamicSliceGradientOp op) {
  Extents sizes = getKnownInts(op.getSizes());
  Term gradient = builder.get(op.getGradient())
                      .reshape(getWindowShape(extentsOf(op), sizes));
  Terms operands = gradient;
  operands.append(
      getBounds(builder, builder.get(op.getStarts()), sizes, extentsOf(op)));
  return gradient.constant(0)
      .broadcast(extentsOf(op))
      .apply("strided_slice_update", operands);
}

static Term decomposeStridedSliceGradient(GraphBuilder &builder,
                                          StridedSliceGradientOp op) {
  Term gradient = builder.get(op.getGradInput());
  return gradient.constant(0)
      .broadcast(extentsOf(op))
      .apply("strided_slice_update",
             builder.getAll(
                 {gradient, op.getStarts(), op.getEnds(), op.getStrides()}),
             op->getAttrDictionary().getValue());
}

void addSliceDecompositions(DecompositionTable &table) {
  table.add(decomposeSlice);
  table.add(decomposeDynamicSlice);
  table.add(decomposeDynamicSliceGradient);
  table.add(decomposeStridedSliceGradient);
}

} // namespace mps
