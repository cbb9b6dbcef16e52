// Ops that read or write an image at places that they compute.

#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

/// For each place in a block of `extents`, in row-major order, its position
/// along each axis.
static Terms listPositions(Term extents) {
  Term rest = extents.getBuilder().range(extents.product());
  Terms positions(extents.staticExtent(0), Term());
  for (int64_t axis : llvm::reverse(llvm::seq(std::ssize(positions)))) {
    positions[axis] = rest % extents.at(axis);
    rest = rest / extents.at(axis);
  }
  return positions;
}

/// For each axis, the cell under each tap of each window, as [tap, window].
static Terms locateTaps(const Sliding &sliding, Term kernel, Term counts) {
  Terms cells = listPositions(counts);
  for (auto [i, cell, tap] : llvm::enumerate(cells, listPositions(kernel)))
    cell = cell * Extent(sliding.strides[i]) - Extent(sliding.before[i]) +
           (tap * Extent(sliding.dilations[i])).unsqueeze(1);
  return cells;
}

static Terms convertCol2Im(Node &node) {
  GraphBuilder &builder = node.builder;
  Term x = node.input(0).ofRank(3), image = node.input(1).ofRank(1);
  int64_t rank = image.staticExtent(0);
  require(rank >= 1 && rank <= maxRank - 2, "its image has no valid rank");
  Term kernel = node.input(2).reshape(rank);
  Sliding sliding = readSliding(node, rank);
  Term counts =
      (image + builder.ints(sliding.before) + builder.ints(sliding.after) -
       (kernel - 1) * builder.ints(sliding.dilations) - 1) /
          builder.ints(sliding.strides) +
      1;
  Term offsets = builder.ints(0), isInside = offsets == 0;
  for (auto [i, cell] : llvm::enumerate(locateTaps(sliding, kernel, counts))) {
    Term extent = image.at(static_cast<int64_t>(i));
    offsets = offsets * extent + cell;
    isInside = isInside & (cell >= 0) & (cell < extent);
  }
  Term channels = x.dim(1) / kernel.product(),
       count = kernel.product() * counts.product();
  Term terms = x.widen().reshape({x.dim(0), channels, count});
  return terms.constant(0)
      .broadcast({x.dim(0), channels, image.product()})
      .apply("scatter",
             {terms, select(isInside, offsets, -1).reshape({count}),
              builder.ints(2)},
             builder.mode(ScatterMode::add))
      .reshape({x.dim(0), channels, image})
      .castLike(x);
}

static Terms convertMaxUnpool(Node &node) {
  GraphBuilder &builder = node.builder;
  Term x = node.input(0).ofRank(3, maxRank), shape = node.optional(2);
  Sliding sliding = readSliding(node, x.rank() - 2);
  Term kernel = builder.ints(node.getSizes("kernel_shape", x.rank() - 2, 1));
  shape = shape
              ? shape.reshape(x.rank())
              : builder.ints({x.dims(0, 2),
                              (x.dims(2) - 1) * builder.ints(sliding.strides) +
                                  kernel - builder.ints(sliding.before) -
                                  builder.ints(sliding.after)});
  Term count = x.dims().product();
  return x.constant(0)
      .broadcast({shape.product()})
      .apply(
          "scatter",
          {x.reshape({count}), node.input(1).reshape({count}), builder.ints(0)},
          builder.mode(ScatterMode::set))
      .reshape({shape});
}

static Terms convertDeformConv(Node &node) {
  GraphBuilder &builder = node.builder;
  Term x = node.input(0).widen(),
       weights = node.input(1).ofRank(x.rank()).widen(),
       shifts = node.input(2).ofRank(x.rank()).widen();
  int64_t rank = getSpatialRank(x), groups = node.getCount("group", 1),
          shiftGroups = node.getCount("offset_group", 1);
  node.ignore("kernel_shape");
  Term counts = shifts.dims(2), windows = counts.product(),
       taps = weights.dims(2).product();
  IntList shape = {x.dim(0), shiftGroups, taps, windows};
  shifts = shifts.reshape({x.dim(0), shiftGroups, taps, rank, windows});
  Terms places = locateTaps(readSliding(node, rank), weights.dims(2), counts);
  for (auto [i, place] : llvm::enumerate(places))
    place = shifts.gather(
                builder.scalar(static_cast<double>(i), builder.getSi64()), 3) +
            place.castLike(x);

  Term planes =
      x.reshape({x.dim(0), shiftGroups, x.dim(1) / Extent(shiftGroups),
                 x.dims(2).product()});
  Term samples = x.constant(0);
  for (int corner : llvm::seq(1 << rank)) {
    Term offsets = builder.ints(0),
         share = node.optional(4) ? node.input(4).widen().reshape(shape)
                                  : x.constant(1);
    for (int64_t i : llvm::seq(rank)) {
      Term cell = places[i].apply("floor") + (corner >> i & 1),
           extent = x.dim(i + 2);
      share = select((cell >= 0) & (cell < extent.castLike(x)),
                     share * (1 - (cell - places[i]).apply("absolute")), 0);
      offsets = offsets * extent + cell.toIndex();
    }
    Term values = planes.apply("gather", {offsets, builder.ints(3)},
                               builder.integer("batch_dims", 2));
    share = share.unsqueeze(2);
    samples = samples + select(share != 0, values * share, 0);
  }
  Term depth = weights.dim(1) * taps;
  Term y =
      matmul(weights.reshape({groups, weights.dim(0) / Extent(groups), depth}),
             samples.reshape({x.dim(0), groups, depth, windows}))
          .reshape({x.dim(0), weights.dim(0), counts});
  return addBias(y, node.optional(3) ? node.input(3).widen() : Term())
      .castLike(node.input(0));
}

namespace {

/// The samples of RoiAlign along one axis. Each has the cells on both its
/// sides.
struct Samples {
  /// These are [region, bin, sample * 2].
  Term cells, weights, isUsed;
  /// Of each region, the samples in a bin.
  Term counts;
};

} // namespace

static Samples placeSamples(Node &node, Term x, int64_t axis) {
  GraphBuilder &builder = node.builder;
  bool isCentred =
      node.opset >= 16 &&
      node.getChoice("coordinate_transformation_mode",
                     {"half_pixel", "output_half_pixel"}) == "half_pixel";
  // The corners are x, y, x, y.
  auto readCorner = [&](int64_t column) {
    return node.input(1)
                   .ofRank(2)
                   .widen()
                   .slice(1, column, column + 1)
                   .unsqueeze(2) *
               node.getFloat("spatial_scale", 1) -
           (isCentred ? 0.5 : 0);
  };
  Term start = readCorner(3 - axis), span = readCorner(5 - axis) - start;
  int64_t binCount =
      node.getCount(axis == 2 ? "output_height" : "output_width", 1);
  Term bin = (isCentred ? span : atLeast(span, 1)) / Extent(binCount);
  Term counts = atLeast(bin.apply("ceil"), 0),
       most = atLeast(counts.apply("reduction_max"), 1).toIndex();
  if (node.getInt("sampling_ratio", 0) > 0) {
    most = builder.ints(node.getCount("sampling_ratio"));
    counts = most.castLike(bin).broadcast(bin.dims());
  }
  Term entries = builder.range(most * 2), sample = (entries / 2).castLike(bin);
  Term place = start +
               builder.range(binCount).castLike(bin).unsqueeze(1) * bin +
               (sample + 0.5) * bin / counts;
  Term last = x.dim(axis).castLike(bin) - 1,
       inside = clip(place, place.constant(0), last),
       low = inside.apply("floor"), isHigh = entries % 2 == 1;
  Term weights = select(isHigh, inside - low, 1 - (inside - low));
  return {select(isHigh, minimum(low + 1, last), low).toIndex(),
          select((place >= -1) & (place <= last + 1), weights, 0),
          sample < counts, counts};
}

static Terms convertRoiAlign(Node &node) {
  Term x = node.input(0).ofRank(4).widen();
  Samples rows = placeSamples(node, x, 2), columns = placeSamples(node, x, 3);
  // To [region, row, column, row's sample, column's sample].
  auto down = [](Term t) { return t.unsqueeze({2, 4}); };
  auto across = [](Term t) { return t.unsqueeze({1, 3}); };
  Term images = node.input(2).ofRank(1).toIndex().unsqueeze({1, 2, 3, 4});
  Term offsets =
      (images * x.dim(2) + down(rows.cells)) * x.dim(3) + across(columns.cells);
  Term pixels =
      x.moveAxis(1, 3).reshape({x.dim(0) * x.dim(2) * x.dim(3), x.dim(1)});
  Term terms = pixels.gather(offsets, 0) *
               (down(rows.weights) * across(columns.weights)).unsqueeze(5);
  Term isUsed = (down(rows.isUsed) & across(columns.isUsed)).unsqueeze(5),
       count = (down(rows.counts) * across(columns.counts)).unsqueeze(5);
  Term y =
      node.getChoice("mode", {"avg", "max"}) == "avg"
          ? select(isUsed, terms, 0).sum({3, 4}) / count
          : select(isUsed, terms, -infinity).reduce("reduction_max", {3, 4});
  return select(count > 0, y, 0)
      .squeeze({3, 4})
      .moveAxis(3, 1)
      .castLike(node.input(0));
}

void addRegions(ConversionTable &table) {
  table["Col2Im"] = convertCol2Im;
  table["DeformConv"] = convertDeformConv;
  table["MaxUnpool"] = convertMaxUnpool;
  table["RoiAlign"] = convertRoiAlign;
}

} // namespace mps::onnx
