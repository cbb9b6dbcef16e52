#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

Term spreadOverAxes(Term values, Term axes, Term defaults, Term target) {
  GraphBuilder &builder = values.getBuilder();
  int64_t rank = target.rank();
  int64_t count = (axes ? axes : values).ofRank(1).staticExtent(0);
  require(count <= rank && areCompatible(values.ofRank(1).extent(0), count),
          "has a list that does not match its axes");
  axes = axes ? axes : builder.ints(axesBetween(0, count));
  for (int64_t axis : axes.getIntegers().value_or(Shape()))
    target.normalize(axis);
  axes = wrapIndices(axes, builder.ints(rank));
  Term all = builder.ints(axesBetween(0, rank));
  Term result = defaults.broadcast(rank);
  for (int64_t i = 0; i < count; ++i)
    result = select(all == axes.at(i), values.at(i).castLike(defaults), result);
  return result;
}

static Terms convertReshape(Node &node) {
  Term x = node.input(0), shape = node.inputOrInts(1, "shape");
  require(!!shape, "needs a shape");
  shape.ofRank(1);
  // A zero stands for the input's extent.
  if (!node.getFlag("allowzero") &&
      llvm::is_contained(shape.getIntegers().value_or(Shape{0}), 0)) {
    Term own =
        node.builder.ints({x.dims(), node.builder.ints(Shape(maxRank, 0))});
    shape = select(shape == 0, own.slice(0, 0, shape.dim(0)), shape);
  }
  return x.apply("reshape", shape);
}

static Terms convertSlice(Node &node) {
  GraphBuilder &builder = node.builder;
  Term x = node.input(0);
  Term starts = node.inputOrInts(1, "starts"),
       ends = node.inputOrInts(2, "ends");
  Term axes = node.inputOrInts(3, "axes"), steps = node.optional(4);
  require(starts && ends, "needs starts and ends");
  auto spread = [&](Term values, int64_t fallback) {
    return spreadOverAxes(values, axes, builder.ints(fallback), x);
  };
  // The masks keep the extents of the other axes static.
  int64_t wholeAxes = 0;
  if (std::optional<Shape> listed =
          spread(starts.constant(1).broadcast(starts.dims()), 0).getIntegers())
    for (auto [axis, isListed] : llvm::enumerate(*listed))
      wholeAxes |= static_cast<uint64_t>(!isListed) << axis;
  starts = spread(starts, 0);
  steps = steps ? spread(steps, 1) : builder.ints(Shape(x.rank(), 1));
  // Going backwards, a start before the axis is its first cell. mps takes it to
  // be past the end of the slice.
  Shape none(x.rank(), 0);
  if ((steps < 0).getIntegers() != none &&
      ((steps < 0) & (starts < -1)).getIntegers() != none)
    starts =
        select((steps < 0) & (starts < -x.dims()), starts.constant(0), starts);
  return x.apply("strided_slice", {starts, spread(ends, INT64_MAX), steps},
                 {builder.integer("begin_mask", wholeAxes),
                  builder.integer("end_mask", wholeAxes)});
}

static Terms convertSplit(Node &node) {
  int64_t count = node.getOutputCount();
  require(count > 0 && node.getInt("num_outputs", count) == count,
          "has the wrong number of outputs");
  Term x = node.input(0), sizes = node.inputOrInts(1, "split");
  int64_t axis = node.getInt("axis", 0);
  int64_t extent = x.hasRank() ? x.extent(axis) : dynamic;
  // The last pieces may be empty, which mps allows only if they are listed.
  if (!sizes &&
      (extent == dynamic ||
       llvm::divideCeilSigned(extent, count) * (count - 1) >= extent)) {
    Term size = (x.dim(axis) + (count - 1)) / count;
    Term rests = x.dim(axis) - size * node.builder.ints(axesBetween(0, count));
    sizes = minimum(atLeast(rests, 0), size);
  }
  return x.split(axis, count, sizes);
}

/// Pads one axis by reading it periodically, forwards only or to and fro.
static Term padPeriodically(Term x, int64_t axis, Term before, Term after,
                            bool reflects) {
  if (before.getIntegers() == Shape{0} && after.getIntegers() == Shape{0})
    return x;
  Term extent = x.dim(axis);
  Term period = reflects ? extent * 2 - 2 : extent;
  Term index = (x.getBuilder().range(before + extent + after) - before)
                   .apply("floor_modulo", period);
  return x.gather(reflects ? minimum(index, period - index) : index, axis);
}

static Terms convertPad(Node &node) {
  GraphBuilder &builder = node.builder;
  Term x = node.input(0), pads = node.inputOrInts(1, "pads"),
       axes = node.optional(3);
  Term fill =
      node.has("value") ? x.constant(node.getFloat("value")) : node.optional(2);
  if (node.has("paddings"))
    refuse("the attribute 'paddings'");
  require(!!pads, "needs pads");
  int64_t count = axes ? axes.staticExtent(0) : x.rank();
  pads = pads.reshape({2 * count});
  Term before =
      spreadOverAxes(pads.slice(0, 0, count), axes, builder.ints(0), x);
  Term after =
      spreadOverAxes(pads.slice(0, count, 2 * count), axes, builder.ints(0), x);
  StringRef mode =
      node.getChoice("mode", {"constant", "edge", "reflect", "wrap"});
  if (mode == "constant")
    return padWithConstant(x, before, after, fill);

  x = crop(x, before, after);
  before = atLeast(before, 0);
  after = atLeast(after, 0);
  // mps reflects only once.
  bool reflectsOnce = mode == "reflect";
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    std::optional<Shape> most = maximum(before, after).at(axis).getIntegers();
    reflectsOnce &=
        most && (most->front() == 0 || most->front() < x.extent(axis));
  }
  if (mode == "edge" || reflectsOnce)
    return x.apply("pad", {before, after},
                   builder.choice<PaddingModeAttr>(
                       "padding_mode", reflectsOnce
                                           ? PaddingMode::REFLECT
                                           : PaddingMode::CLAMP_TO_EDGE));
  for (int64_t axis = 0; axis < x.rank(); ++axis)
    x = padPeriodically(x, axis, before.at(axis), after.at(axis),
                        mode == "reflect");
  return x;
}

static Terms convertCenterCropPad(Node &node) {
  Term x = node.input(0);
  Term axes =
      node.has("axes") ? node.builder.ints(node.getInts("axes")) : Term();
  Term growth = spreadOverAxes(node.input(1), axes, x.dims(), x) - x.dims();
  return padWithConstant(x, growth / 2, growth - growth / 2, {});
}

static Term moveBlocks(Node &node, StringRef mnemonic) {
  Term x = node.input(0).ofRank(4);
  int64_t size = node.getCount("blocksize");
  return moveDepthBlocks(mnemonic, x, size,
                         node.getChoice("mode", {"DCR", "CRD"}) == "CRD");
}

static Terms convertTrilu(Node &node) {
  Term x = node.input(0);
  Term diagonal = node.optional(1) ? node.input(1) : node.builder.ints(0);
  Term offset = x.positions(-1) - x.positions(-2);
  return select(node.getFlag("upper", true) ? offset >= diagonal
                                            : offset <= diagonal,
                x, 0);
}

void addMovement(ConversionTable &table) {
  table["CenterCropPad"] = convertCenterCropPad;
  table["Concat"] = [](Node &node) {
    return concat(node.inputs(), node.opset < 4 ? node.getInt("axis", 1)
                                                : node.getInt("axis"));
  };
  table["DepthToSpace"] = [](Node &node) {
    return moveBlocks(node, "depth_to_space_2d");
  };
  table["Expand"] = [](Node &node) {
    return node.input(0).broadcast({node.input(1)});
  };
  table["Flatten"] = [](Node &node) {
    return node.input(0).apply("flatten_2d",
                               node.builder.ints(node.getInt("axis", 1)));
  };
  table["Pad"] = convertPad;
  table["Reshape"] = convertReshape;
  table["Shape"] = [](Node &node) {
    return node.input(0).dims(node.getInt("start", 0),
                              node.getInt("end", INT64_MAX));
  };
  table["Size"] = [](Node &node) {
    return node.input(0).dims().product().squeeze(0);
  };
  table["Slice"] = convertSlice;
  table["SpaceToDepth"] = [](Node &node) {
    return moveBlocks(node, "space_to_depth_2d");
  };
  table["Split"] = convertSplit;
  table["Squeeze"] = [](Node &node) {
    return node.input(0).apply("squeeze", node.inputOrInts(1, "axes"));
  };
  table["Tile"] = [](Node &node) {
    return node.input(0).apply("tile", node.input(1));
  };
  table["Transpose"] = [](Node &node) {
    Term x = node.input(0);
    Shape order = node.has("perm")
                      ? node.getInts("perm")
                      : Shape(llvm::reverse(axesBetween(0, x.rank())));
    return x.apply("permute", node.builder.ints(order));
  };
  table["Trilu"] = convertTrilu;
  table["Unsqueeze"] = [](Node &node) {
    Term axes = node.inputOrInts(1, "axes");
    require(!!axes, "needs axes");
    return node.input(0).apply("expand_dims", axes);
  };
}

} // namespace mps::onnx
