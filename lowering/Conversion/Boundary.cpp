#include "lowering/Conversion/Boundary.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace mps {

/// From 0 to period - 1, for a negative position too.
static Scalar wrap(Scalar position, int64_t period) {
  Scalar rest = position.apply<arith::RemSIOp>(position.constant(period));
  return select(rest < 0, rest + period, rest);
}

static int64_t getPeriod(int64_t extent) {
  return std::max<int64_t>(extent - 1, 1);
}

/// The cell that a position reads, in a mode that reads the tensor.
static Scalar bringInside(Scalar position, int64_t extent, PaddingMode mode) {
  if (extent == 1)
    return position.constant(0);
  if (mode == PaddingMode::CLAMP_TO_EDGE)
    return atMost(atLeast(position, 0), extent - 1);
  if (mode == PaddingMode::PERIODIC || mode == PaddingMode::ANTI_PERIODIC)
    return select(isWithin(position, extent), position,
                  wrap(position, getPeriod(extent)));
  bool repeatsEdge = mode == PaddingMode::SYMMETRIC;
  int64_t period = 2 * (repeatsEdge ? extent : extent - 1);
  Scalar phase = wrap(position, period);
  return select(phase < extent, phase, period - (repeatsEdge ? 1 : 0) - phase);
}

Scalar readBeyond(TensorBuilder &builder, Value tensor,
                  SmallVector<Scalar> index, ArrayRef<int64_t> openAxes,
                  PaddingMode mode, Scalar fill) {
  ArrayRef<int64_t> shape = shapeOf(tensor);
  auto read = [&] {
    return builder.extract(tensor, index).to(builder.getF32Type());
  };
  if (elementCountOf(tensor) == 0)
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

  SmallVector<Scalar> flips;
  for (int64_t axis : openAxes) {
    int64_t period = getPeriod(shape[axis]);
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
    if (axis.padBefore > 0 || axis.getOverhang() > 0)
      openAxes.push_back(std::ssize(index));
    index.push_back(builder.index(axis.getSource(position, k), rank));
  }
  return readBeyond(builder, tensor, index, openAxes, mode,
                    makeScalar(builder, builder.getF32Type(), fill));
}

} // namespace mps
