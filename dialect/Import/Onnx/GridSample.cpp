#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

/// Mirrors `position` into the span from `low` to `high`.
static Term reflect(Term position, Term low, Term high) {
  Term period = (high - low) * 2;
  Term phase = (position - low).apply("floor_modulo", period);
  return low + minimum(phase, period - phase);
}

static Terms convertGridSample(Node &node) {
  GraphBuilder &builder = node.builder;
  Term x = node.input(0).ofRank(3, maxRank).widen(),
       grid = node.input(1).ofRank(x.rank()).toFloat();
  if (x.type().isF64())
    grid = grid.castLike(x);
  StringRef mode = node.getChoice(
      "mode", {"linear", "bilinear", "nearest", "cubic", "bicubic"});
  StringRef padding =
      node.getChoice("padding_mode", {"zeros", "border", "reflection"});
  bool alignsCorners = node.getFlag("align_corners"),
       isCubic = mode.ends_with("cubic");
  if (mode != "nearest" && !x.isFloat())
    refuse("interpolation of integers");
  Term taps = builder
                  .ints(isCubic             ? Shape{-1, 0, 1, 2}
                        : mode == "nearest" ? Shape{0}
                                            : Shape{0, 1})
                  .castLike(grid);

  // Both are [batch, points, taps], over the taps of the axes so far.
  Term points =
      grid.reshape({grid.dim(0), grid.dims(1, -1).product(), 1, grid.dim(-1)});
  Term offsets = builder.ints(0).broadcast({points.dims(0, 3)});
  Term weights = grid.constant(1).broadcast({points.dims(0, 3)});
  for (int64_t axis = 2; axis < x.rank(); ++axis) {
    Term last = x.dim(axis).castLike(grid) - 1;
    Term low = last.constant(alignsCorners ? 0 : -0.5), high = last - low;
    auto bringInside = [&](Term position) {
      if (padding == "reflection")
        position = reflect(position, low, high);
      return padding == "zeros" ? position
                                : clip(position, last.constant(0), last);
    };
    Term coordinate = points.gather(builder.ints(x.rank() - 1 - axis), 3);
    Term position = (coordinate + 1) / 2 * (high - low) + low;
    if (!isCubic)
      position = bringInside(position);
    if (mode == "nearest")
      position = position.apply("rint");
    Term cells = position.apply("floor") + taps;
    Term distance = (cells - position).apply("absolute");
    cells = bringInside(cells);
    Term own = select((cells >= 0) & (cells <= last),
                      isCubic ? weighCubic(distance, -0.75) : 1 - distance, 0);
    auto flatten = [&](Term pairs) {
      return pairs.reshape({points.dims(0, 2), pairs.dims(2).product()});
    };
    weights = flatten(weights.unsqueeze(3) * own);
    offsets = flatten(offsets.unsqueeze(3) * x.dim(axis) + cells.toIndex());
  }
  Term values = x.reshape({x.dims(0, 2), x.dims(2).product()})
                    .apply("gather", {offsets, builder.ints(2)},
                           builder.integer("batch_dims", 1));
  weights = weights.unsqueeze(1);
  Term y = select(weights != 0,
                  mode == "nearest"
                      ? values
                      : (values.castLike(weights) * weights).castLike(x),
                  0);
  return (mode == "nearest" ? y : y.sum(3))
      .reshape({x.dims(0, 2), grid.dims(1, -1)})
      .castLike(node.input(0));
}

static Terms convertAffineGrid(Node &node) {
  Term theta = node.input(0).ofRank(3).widen(), size = node.input(1).ofRank(1);
  int64_t rank = size.staticExtent(0);
  require(rank == 4 || rank == 5, "needs a size of 4 or 5 entries");
  bool alignsCorners = node.getFlag("align_corners");
  // Each column is [batch, ..., coordinate].
  auto getColumn = [&](int64_t index) {
    return theta.slice(2, index, index + 1)
        .squeeze(2)
        .unsqueeze(axesBetween(1, rank - 1));
  };
  Term grid = getColumn(rank - 2);
  for (int64_t axis = 2; axis < rank; ++axis) {
    Term index = node.builder.range(size.at(axis)).castLike(theta),
         extent = size.at(axis).castLike(theta);
    Term base = alignsCorners ? (index * 2).apply("divide_no_nan", extent - 1)
                              : (index * 2 + 1) / extent;
    grid = grid + (base - 1).along(axis - 1, grid) * getColumn(rank - 1 - axis);
  }
  return grid.castLike(node.input(0));
}

void addGridSampling(ConversionTable &table) {
  table["AffineGrid"] = convertAffineGrid;
  table["GridSample"] = convertGridSample;
}

} // namespace mps::onnx
