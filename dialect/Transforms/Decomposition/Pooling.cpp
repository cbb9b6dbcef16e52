// Pooling is a stencil whose weights are all 1.

#include "dialect/IR/FormatRevision.h"
#include "dialect/IR/PoolingOps.h"
#include "dialect/Transforms/Decomposition/Decompose.h"
#include "dialect/Transforms/Decomposition/Windows.h"

using namespace mlir;

namespace mps {

static Term reduceWindows(Term x, ArrayRef<WindowAxis> window,
                          ReductionMode mode) {
  GraphBuilder &builder = x.getBuilder();
  // A maximum skips NaN, so padding never wins.
  float fill = mode == ReductionMode::SUM ? 0 : NAN;
  Shape padding;
  for (auto [i, axis] : llvm::enumerate(window)) {
    // The stencil's attribute holds only numbers. Any amount that gives as many
    // windows will do.
    Extent before = axis.padBefore, after = maxOf(axis.getOverhang(), 0);
    for (const Extent &other : {axis.padAfter, axis.padAfter + axis.stride - 1})
      if (!after.isConstant() &&
          axis.outputExtent ==
              floorDiv(axis.inputExtent + before + other - axis.getSpan(),
                       axis.stride) +
                  1)
        after = other;
    if (!before.isConstant() || !after.isConstant()) {
      x = x.pad(static_cast<int64_t>(i - window.size()), before, after, fill);
      before = after = 0;
    }
    padding.append({before.getConstantPart(), after.getConstantPart()});
  }
  Term ones =
      x.constant(1).broadcast(collect(window, &WindowAxis::kernelExtent));
  return x.apply(
      "stencil", {ones},
      {builder.choice<ReductionModeAttr>("reduction_mode", mode),
       builder.choice<PaddingModeAttr>("boundary_mode", PaddingMode::CONSTANT),
       builder.real("padding_constant", fill),
       {"strides",
        builder.getI64TensorAttr(collect(window, &WindowAxis::stride))},
       {"dilation_rates",
        builder.getI64TensorAttr(collect(window, &WindowAxis::dilation))},
       {"explicit_padding", builder.getI64TensorAttr(padding)}});
}

/// The adjoint of summing each window.
static Term spreadOverWindows(Term x, ArrayRef<WindowAxis> window) {
  for (auto [i, along] : llvm::enumerate(window)) {
    if (along.kernelExtent == 1 && along.stride == 1 && along.padBefore == 0 &&
        along.outputExtent == along.inputExtent)
      continue;
    Extents shape = x.extents();
    size_t axis = shape.size() - window.size() + i;
    Extents split = {shape.takeFront(axis).getProduct(), shape[axis], 1,
                     shape.dropFront(axis + 1).getProduct()};
    Term cells = x.reshape(split);
    split[2] = along.kernelExtent;
    shape[axis] = along.inputExtent;
    x = foldWindows(cells.broadcast(split), 1, along).reshape(shape);
  }
  return x;
}

/// `window` with an axis for each leading axis of `shape` too.
static Window coverAllAxes(const Extents &shape, ArrayRef<WindowAxis> window) {
  Window all;
  for (const Extent &extent : shape.dropBack(window.size()))
    all.push_back(
        {.inputExtent = extent, .kernelExtent = 1, .outputExtent = extent});
  llvm::append_range(all, window);
  return all;
}

static Term findWinningTaps(Term x, ArrayRef<WindowAxis> window) {
  return reduceWindows(x, window, ReductionMode::ARGUMENT_MAX).toIndex();
}

/// Turns each window's row-major tap into an offset over the last `rank` axes
/// of the input, or -1. The input's other axes lie in `all` before them.
static Term locateTaps(Term taps, ArrayRef<WindowAxis> all, int64_t rank) {
  Term isValid = taps >= 0;
  Term offset = taps.constant(0);
  Extent pitch = 1;
  for (int64_t axis : llvm::reverse(llvm::seq(std::ssize(all)))) {
    const WindowAxis &along = all[axis];
    Term source = along.getSource(
        taps.getBuilder().positions(taps.extents(), axis).toIndex(),
        along.kernelExtent == 1 ? taps.constant(0) : taps % along.kernelExtent);
    if (along.kernelExtent > 1)
      taps = taps / along.kernelExtent;
    isValid = isValid & (source >= 0) & (source < along.inputExtent);
    if (axis >= std::ssize(all) - rank) {
      offset = offset + source * pitch;
      pitch *= along.inputExtent;
    }
  }
  return select(isValid & (taps == 0), offset, -1);
}

/// Turns offsets over the last `rank` axes of the input into offsets over all.
static Term completeOffsets(Term offsets, ArrayRef<WindowAxis> all,
                            int64_t rank) {
  Extent pitch =
      collect(all.take_back(rank), &WindowAxis::inputExtent).getProduct();
  Term isValid = (offsets >= 0) & (offsets < pitch);
  for (int64_t axis : llvm::reverse(llvm::seq(std::ssize(all) - rank))) {
    Term source = all[axis].getSource(
        offsets.getBuilder().positions(offsets.extents(), axis).toIndex(),
        offsets.constant(0));
    isValid = isValid & (source >= 0) & (source < all[axis].inputExtent);
    offsets = offsets + source * pitch;
    pitch *= all[axis].inputExtent;
  }
  return select(isValid, offsets, -1);
}

static Terms decomposeMax(GraphBuilder &builder, PoolingMaxOp op) {
  Term x = builder.widen(op.getInput());
  Window window = *op.getWindow(x.extents());
  Term largest = reduceWindows(x, window, ReductionMode::MAX);
  if (!op.getIndices())
    return {largest};
  Term taps = findWinningTaps(x, window);
  int64_t rank = getFlattenedRank(op.getIndicesMode());
  if (!isLocal(op.getIndicesMode()))
    return {largest, locateTaps(taps, coverAllAxes(x.extents(), window), rank)};
  int64_t count = llvm::product_of(
      collect(ArrayRef(window).take_back(rank), &WindowAxis::kernelExtent));
  return {largest, select(taps < 0, taps, taps % count)};
}

static Term decomposeMaxGradient(GraphBuilder &builder,
                                 PoolingMaxGradientOp op) {
  Term gradient = builder.widen(op.getGradient());
  if (sizeOf(gradient) == 0)
    return gradient.constant(0).broadcast(extentsOf(op));
  Window window = *op.getWindow(extentsOf(op));
  Window all = coverAllAxes(extentsOf(op), window);
  Term source = builder.widen(op.getSource());
  Term winners =
      op.getShape() ? source.toIndex() : findWinningTaps(source, window);
  Term targets =
      op.getShape() && !isLocal(op.getIndicesMode())
          ? completeOffsets(winners, all, getFlattenedRank(op.getIndicesMode()))
          : locateTaps(winners, all, rankOf(op));
  return addSlices(gradient.reshape(sizeOf(gradient)), 0, targets, sizeOf(op));
}

/// Divides each window's value by the count of its cells, or by 1 if it has
/// none.
template <typename Op>
static Term divideByCount(Op op, Term x, ArrayRef<WindowAxis> window) {
  bool countsPadding = op.getIncludeZeroPadding();
  Term count = x.constant(1);
  for (auto [i, axis] : llvm::enumerate(window)) {
    Extent low = countsPadding ? -axis.padBefore : Extent(0);
    Extent after = keepsFirstMeaning(op) ? axis.padAfter : axis.getOverhang();
    Extent high = axis.inputExtent + (countsPadding ? after : Extent(0));
    if (isProvablyAtMost(low, -axis.padBefore) &&
        isProvablyAtMost(axis.inputExtent + axis.getOverhang(), high)) {
      count = count * axis.kernelExtent;
      continue;
    }
    Term sources = getSources(x.getBuilder(), axis);
    Extents shape(window.size() - i, 1);
    shape[0] = axis.outputExtent;
    count = count * ((sources >= low) & (sources < high))
                        .cast(x.type())
                        .sum(1)
                        .reshape(shape);
  }
  return x / count.apply("maximum", {count.constant(1)});
}

static Term decomposeAverage(GraphBuilder &builder, PoolingAverageOp op) {
  Term x = builder.widen(op.getInput());
  Window window = *op.getWindow(x.extents());
  return divideByCount(op, reduceWindows(x, window, ReductionMode::SUM),
                       window);
}

static Term decomposeAverageGradient(GraphBuilder &builder,
                                     PoolingAverageGradientOp op) {
  Window window = *op.getWindow(extentsOf(op));
  return spreadOverWindows(
      divideByCount(op, builder.widen(op.getGradient()), window), window);
}

static Term getNorms(Term x, ArrayRef<WindowAxis> window) {
  return reduceWindows(x * x, window, ReductionMode::SUM).apply("square_root");
}

static Term decomposeL2Norm(GraphBuilder &builder, PoolingL2NormOp op) {
  Term x = builder.widen(op.getInput());
  return getNorms(x, *op.getWindow(x.extents()));
}

static Term decomposeL2NormGradient(GraphBuilder &builder,
                                    PoolingL2NormGradientOp op) {
  Term x = builder.widen(op.getInput());
  Window window = *op.getWindow(x.extents());
  Term norms = getNorms(x, window);
  Term shares = select(norms == 0, x.constant(0),
                       builder.widen(op.getGradient()) / norms);
  return x * spreadOverWindows(shares, window);
}

void addPoolingDecompositions(DecompositionTable &table) {
  table.add(decomposeMax);
  table.add(decomposeMaxGradient);
  table.add(decomposeAverage);
  table.add(decomposeAverageGradient);
  table.add(decomposeL2Norm);
  table.add(decomposeL2NormGradient);
}

} // namespace mps
