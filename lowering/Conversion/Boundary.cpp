#include "lowering/Conversion/Boundary.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace mps {

/// From 0 to period - 1, for a negative position too.
static Scalar wrap(Scalar position, const Extent &period) {
  Scalar rest = position.apply<arith::RemSIOp>(position.constantOf(period));
  return select(rest < 0, rest + period, rest);
}

static Extent getPeriod(const Extent &extent) { return maxOf(extent - 1, 1); }

/// The cell that a position reads, in a mode that reads the tensor.
static Scalar bringInside(Scalar position, const Extent &extent,
                          PaddingMode mode) {
  if (extent == 1)
    return position.constant(0);
  if (mode == PaddingMode::CLAMP_TO_EDGE)
    return atMost(atLeast(position, 0), position.constantOf(extent - 1));
  if (mode == PaddingMode::PERIODIC || mode == PaddingMode::ANTI_PERIODIC)
    return select(isWithin(position, extent), position,
                  wrap(position, getPeriod(extent)));
  bool repeatsEdge = mode == PaddingMode::SYMMETRIC;
  Extent period = maxOf(2 * (repeatsEdge ? extent : extent - 1), 1);
  Scalar phase = wrap(position, period);
  return select(phase < extent, phase,
                phase.constantOf(period - (repeatsEdge ? 1 : 0)) - phase);
}

Scalar readBeyond(TensorBuilder &builder, Value tensor,
                  SmallVector<Scalar> index, ArrayRef<int64_t> openAxes,
                  PaddingMode mode, Scalar fill) {
  Extents shape = extentsOf(tensor);
  auto read = [&] { return builder.extract(tensor, index).to(fill.getType()); };
  if (sizeOf(tensor) == 0)
    return fill;
  if (openAxes.empty())
    return read();

  if (mode == PaddingMode::CONSTANT || mode == PaddingMode::ZERO) {
    Scalar isInside =
        isWithin(index[openAxes.front()], shape[openAxes.front()]);
    for (int64_t axis : openAxes.drop_front())
      isInside = isInside & isWithin(index[axis], shape[axis]);
    return selectLazily(isInside, read, fill);
  }

  // These modes read a cell wherever they are.
  if (llvm::any_of(openAxes,
                   [&](int64_t axis) { return decideEqual(shape[axis], 0); }))
    return fill;
  SmallVector<Scalar> flips;
  for (int64_t axis : openAxes) {
    Extent period = getPeriod(shape[axis]);
    if (mode == PaddingMode::ANTI_PERIODIC)
      flips.push_back((!isWithin(index[axis], shape[axis])) &
                      (wrap(index[axis], 2 * period) >= period));
    index[axis] = bringInside(index[axis], shape[axis], mode);
  }
  Scalar element = read();
  for (Scalar flip : flips)
    element = select(flip, -element, element);
  return element;
}

Scalar readWindowCell(TensorBuilder &builder, Value tensor,
                      ArrayRef<WindowAxis> window, ArrayRef<AffineExpr> output,
                      ArrayRef<AffineExpr> tap, int64_t rank, PaddingMode mode,
                      double fill) {
  SmallVector<Scalar> index;
  for (AffineExpr position : output.drop_back(window.size()))
    index.push_back(builder.index(position, rank));
  Shape openAxes;
  for (auto [axis, position, k] :
       llvm::zip(window, output.take_back(window.size()), tap)) {
    if (!isProvablyAtMost(axis.padBefore, 0) ||
        !isProvablyAtMost(axis.getOverhang(), 0))
      openAxes.push_back(std::ssize(index));
    index.push_back(builder.index(position * axis.stride + k * axis.dilation -
                                      builder.getAffineExtent(axis.padBefore),
                                  rank));
  }
  return readBeyond(
      builder, tensor, index, openAxes, mode,
      makeScalar(builder, getWideType(elementTypeOf(tensor)), fill));
}

} // namespace mps
