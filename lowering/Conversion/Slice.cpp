#include "dialect/IR/SliceGeometry.h"
#include "dialect/IR/SliceOps.h"
#include "lowering/Conversion/Lowerings.h"
#include "lowering/Sched/Ops.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace mps {

namespace {

/// The part of a tensor that a slice covers, with every axis kept.
struct Window {
  /// Starts that are computed at run time are dynamic.
  Extents starts, sizes, extents;
  Shape strides;
  /// For each axis, whether that is known before a run.
  SmallVector<bool> isInside;
  Value startsOperand;

  template <typename SliceOp>
  Window(LoweringBuilder &builder, SliceOp op, const Extents &sliceShape)
      : extents(extentsOf(op.getInput())) {
    SliceGeometry geometry =
        *getSliceGeometry(op, extents, SliceBounds::of(op));
    const Extent *size = sliceShape.begin();
    for (const SliceAxis &axis : geometry) {
      starts.push_back(axis.start);
      sizes.push_back(axis.isDropped ? Extent(1) : *size++);
      strides.push_back(sizes.back() == 1 ? 1 : axis.stride);
      // Bounds that are both known have been clamped.
      isInside.push_back(
          !axis.start.isUnknown() &&
          (!axis.size.isUnknown() || fitsInside(isInside.size())));
    }
    if (llvm::is_contained(starts, ShapedType::kDynamic))
      startsOperand = readStarts(builder, op.getStarts());
  }

  static Value readStarts(LoweringBuilder &builder, Value operand) {
    Value indices = builder.mapOperands(
        extentsOf(operand), operand,
        [&](ArrayRef<Scalar> x) { return x[0].to(builder.getI64Type()); });
    return builder.reshape(indices, {sizeOf(operand)});
  }

  bool fitsInside(size_t axis) const {
    const Extent &start = starts[axis];
    Extent room = strides[axis] > 0 ? extents[axis] - 1 - start : start;
    return isProvablyAtMost(0, start) &&
           isProvablyAtMost(start + 1, extents[axis]) &&
           isProvablyAtMost(sizes[axis] - 1,
                            floorDiv(room, std::abs(strides[axis])));
  }

  bool liesInside() const { return !llvm::is_contained(isInside, false); }

  /// In a body over the window, the position in the whole tensor.
  SmallVector<Scalar> getPosition(TensorBuilder &builder) const {
    SmallVector<Scalar> position;
    for (auto [axis, start] : llvm::enumerate(starts)) {
      Scalar step = builder.index(axis) * strides[axis];
      if (start != ShapedType::kDynamic) {
        position.push_back(step + start);
        continue;
      }
      Scalar given = builder.extract(startsOperand, step.constant(axis))
                         .to(builder.getIndexType());
      position.push_back(step +
                         select(given < 0, given + extents[axis], given));
    }
    return position;
  }

  Scalar contains(TensorBuilder &builder, ArrayRef<Scalar> position) const {
    Scalar result = makeScalar(builder, builder.getI1Type(), 1);
    for (auto [axis, index] : llvm::enumerate(position))
      if (!isInside[axis])
        result = result & isWithin(index, extents[axis]);
    return result;
  }
};

} // namespace

static Value lowerSlice(LoweringBuilder &builder, StridedSliceOp op) {
  Window window(builder, op, extentsOf(op));
  Value input = builder.get(op.getInput());
  if (window.liesInside())
    return builder.reshape(
        builder.slice(input, window.starts, window.sizes, window.strides),
        extentsOf(op));

  Value slice = builder.map(window.sizes, {}, [&](ArrayRef<Scalar>) {
    SmallVector<Scalar> position = window.getPosition(builder);
    return selectLazily(
        window.contains(builder, position),
        [&] { return builder.extract(input, position); },
        makeScalar(builder, elementTypeOf(input), 0));
  });
  return builder.reshape(slice, extentsOf(op));
}

static Value lowerSliceUpdate(LoweringBuilder &builder,
                              StridedSliceUpdateOp op) {
  Window window(builder, op, extentsOf(op.getUpdate()));
  Value input = builder.get(op.getInput());
  Value update = builder.reshape(builder.get(op.getUpdate()), window.sizes);
  if (window.liesInside() || sizeOf(update) == 0)
    return builder.insert(update, input, window.starts, window.strides);

  Value offsets = builder.map(window.sizes, {}, [&](ArrayRef<Scalar>) {
    return getOffset(builder, window.getPosition(builder), window.extents);
  });
  Value mask = builder.map(window.sizes, {}, [&](ArrayRef<Scalar>) {
    return window.contains(builder, window.getPosition(builder));
  });
  return sched::ScatterOp::create(builder, update, offsets, input,
                                  /*base=*/Extent(), mask);
}

void addSliceLowerings(LoweringTable &table) {
  table.add(lowerSlice);
  table.add(lowerSliceUpdate);
}

} // namespace mps
