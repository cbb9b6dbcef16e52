#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

static Terms convertGather(Node &node) {
  Term x = node.input(0);
  int64_t axis = node.getInt("axis", 0);
  return x.gather(wrapIndices(node.input(1), x.dim(axis)), axis);
}

static bool matchesOffAxis(Term x, Term indices, int64_t axis) {
  Shape shape(indices.ofRank(x.rank()).shape());
  shape[axis] = x.extent(axis);
  bool matches = true;
  for (int64_t other = 0; other < x.rank(); ++other)
    matches &= other == axis ||
               (shape[other] != dynamic && shape[other] == x.extent(other));
  return matches;
}

/// ONNX lets the indices be smaller than the data off their axis, and mps does
/// not.
static Terms convertGatherElements(Node &node) {
  Term x = node.input(0), indices = node.input(1);
  int64_t axis = x.normalize(node.getInt("axis", 0));
  if (!matchesOffAxis(x, indices, axis))
    for (int64_t other = 0; other < x.rank(); ++other)
      if (other != axis)
        x = x.slice(other, 0, indices.dim(other));
  return x.gatherAlong(wrapIndices(indices, x.dim(axis)), axis);
}

static Terms convertGatherND(Node &node) {
  Term x = node.input(0);
  int64_t batchRank = node.getInt("batch_dims", 0);
  return x.apply("gather_nd", getCoordinates(x, node.input(1), batchRank),
                 node.builder.integer("batch_dims", batchRank));
}

static Term scatterWithReduction(Node &node, Scatter scatter) {
  GraphBuilder &builder = node.builder;
  Term x = node.input(0), updates = node.input(2);
  StringRef reduction =
      node.getChoice("reduction", {"none", "add", "mul", "max", "min", "mean"});
  auto add = [&](Term base, Term terms) {
    return scatter(base, terms, builder.mode(ScatterMode::add));
  };
  if (reduction != "mean")
    return scatterKeepingNans(
        scatter, x, updates,
        symbolizeScatterMode(reduction).value_or(ScatterMode::set));
  Term wide = x.isFloat() ? x.widen() : x.toIndex(), one = wide.constant(1);
  Term sum = add(wide, updates.castLike(wide)),
       count = add(one.broadcast(x.dims()), one.broadcast(updates.dims()));
  // The mean of integers is rounded down.
  if (!x.isFloat())
    sum = sum - sum.apply("floor_modulo", count);
  return (sum / count).castLike(x);
}

static Terms convertScatterElements(Node &node) {
  Term x = node.input(0);
  int64_t axis = x.normalize(node.getInt("axis", 0));
  Term indices = wrapIndices(node.input(1), x.dim(axis));
  bool matches = matchesOffAxis(x, indices, axis);
  Terms coordinates;
  for (int64_t other = 0; !matches && other < x.rank(); ++other)
    coordinates.push_back((other == axis ? indices : indices.positions(other))
                              .broadcast(indices.dims())
                              .unsqueeze(-1));
  return scatterWithReduction(node, [&](Term base, Term updates,
                                        NamedAttribute mode) {
    if (matches)
      return base.apply("scatter_along_axis",
                        {updates, indices, node.builder.ints(axis)}, mode);
    return base.apply("scatter_nd", {updates, concat(coordinates, -1)}, mode);
  });
}

static Terms convertScatterND(Node &node) {
  Term coordinates = getCoordinates(node.input(0), node.input(1), 0);
  return scatterWithReduction(
      node, [&](Term base, Term updates, NamedAttribute mode) {
        return base.apply("scatter_nd", {updates, coordinates}, mode);
      });
}

static Terms convertTensorScatter(Node &node) {
  Term cache = node.input(0), update = node.input(1);
  int64_t axis = cache.normalize(node.getInt("axis", -2));
  Term indices = update.positions(axis);
  if (Term starts = node.optional(2))
    indices = indices + starts.along(0, update);
  if (node.getChoice("mode", {"linear", "circular"}) == "circular")
    indices = indices.apply("floor_modulo", cache.dim(axis));
  return cache.apply(
      "scatter_along_axis",
      {update, indices.broadcast(update.dims()), node.builder.ints(axis)},
      node.builder.mode(ScatterMode::set));
}

static Term findNonZero(Term x) { return x.apply("non_zero").toIndex(); }

static Terms convertCompress(Node &node) {
  Term x = node.has("axis") ? node.input(0) : node.input(0).reshape(-1);
  return x.gather(findNonZero(node.input(1).ofRank(1)).squeeze(1),
                  node.getInt("axis", 0));
}

static Terms convertOneHot(Node &node) {
  Term depth = node.builder.ints({node.input(1)}), values = node.input(2);
  int64_t axis = node.getInt("axis", -1);
  Term indices = node.input(0).toIndex();
  if (node.opset >= 11)
    indices = wrapIndices(indices, depth);
  return select(findHot(indices, depth, axis), values.at(1), values.at(0));
}

void addIndexing(ConversionTable &table) {
  table["Compress"] = convertCompress;
  table["Gather"] = convertGather;
  table["GatherElements"] = convertGatherElements;
  table["GatherND"] = convertGatherND;
  table["NonZero"] = [](Node &node) {
    return findNonZero(node.input(0)).permute({1, 0});
  };
  table["OneHot"] = convertOneHot;
  table["ReverseSequence"] = [](Node &node) {
    return reverseSequences(node.input(0), node.input(1),
                            node.getInt("time_axis", 0),
                            node.getInt("batch_axis", 1));
  };
  table["Scatter"] = convertScatterElements;
  table["ScatterElements"] = convertScatterElements;
  table["ScatterND"] = convertScatterND;
  table["TensorScatter"] = convertTensorScatter;
}

} // namespace mps::onnx
