#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

static float getEpsilon(Node &node) {
  // Statistics are always in f32 or wider.
  node.ignore("stash_type");
  return node.getFloat("epsilon", 1e-5F);
}

static Term getVariance(Term x, ArrayRef<int64_t> axes) {
  return x.getBuilder().emit("reduction_variance",
                             {x, x.getBuilder().ints(axes), {}},
                             x.getBuilder().flag("keep_dims"), x.type())[0];
}

static Terms convertBatchNormalization(Node &node) {
  Term x = node.input(0).widen();
  // A vector is a batch of one channel.
  bool isVector = x.rank() == 1;
  if (isVector)
    x = x.unsqueeze(1);
  // The parameters of the old form that is not spatial have every axis but the
  // batch's.
  bool isSpatial = node.getFlag("spatial", true);
  auto read = [&](size_t index) {
    Term parameter = node.input(index).widen();
    return isSpatial || parameter.rank() == 1 ? parameter.along(1, x)
                                              : parameter.ofRank(x.rank() - 1);
  };
  float momentum = node.getFloat("momentum", 0.9F);
  if (node.opset < 7 && !node.getFlag("is_test"))
    refuse("the training mode of an old opset");

  Term mean = read(3), variance = read(4);
  Terms results(1);
  if (node.getFlag("training_mode")) {
    Shape axes = axesBetween(1, x.rank());
    axes[0] = 0;
    mean = x.mean(axes);
    variance = getVariance(x, axes);
    for (auto [index, current] : {std::pair(3, mean), {4, variance}})
      results.push_back((read(index) * momentum + current * (1 - momentum))
                            .reshape(-1)
                            .castLike(node.input(index)));
  }
  results[0] = x.apply("normalization", {mean, variance, read(1), read(2)},
                       node.builder.real("epsilon", getEpsilon(node)))
                   .castLike(node.input(0));
  if (isVector)
    results[0] = results[0].squeeze(1);
  return results;
}

static Terms convertLayerNormalization(Node &node) {
  Term x = node.input(0);
  Shape axes = axesBetween(x.normalize(node.getInt("axis", -1)), x.rank());
  float epsilon = getEpsilon(node);
  Term bias = node.optional(2) ? node.input(2) : x.constant(0);
  Type stash = node.builder.getF32Type();
  if (x.type().isF64())
    stash = node.getType("stash_type", stash);
  return {x.apply("layer_norm", {node.builder.ints(axes), node.input(1), bias},
                  node.builder.real("epsilon", epsilon)),
          x.widen().mean(axes).cast(stash),
          (getVariance(x.widen(), axes) + epsilon)
              .apply("reciprocal_square_root")
              .cast(stash)};
}

Term normalizeByRms(Term x, Term scale, ArrayRef<int64_t> axes, float epsilon) {
  x = x.widen();
  Term inverse =
      (x.apply("square").mean(axes) + epsilon).apply("reciprocal_square_root");
  return (x * inverse * scale.castLike(x)).castLike(scale);
}

static Terms convertRMSNormalization(Node &node) {
  Term x = node.input(0);
  return normalizeByRms(
      x, node.input(1),
      axesBetween(x.normalize(node.getInt("axis", -1)), x.rank()),
      getEpsilon(node));
}

static Terms convertInstanceNormalization(Node &node) {
  Term x = node.input(0);
  return x.apply("instance_norm",
                 {node.builder.ints(axesBetween(2, x.rank())),
                  node.input(1).along(1, x), node.input(2).along(1, x)},
                 node.builder.real("epsilon", getEpsilon(node)));
}

static Terms convertGroupNormalization(Node &node) {
  Term x = node.input(0).widen();
  int64_t groupCount = node.getCount("num_groups");
  Term groups = x.reshape(
      {x.dim(0), groupCount, x.dim(1) / groupCount, x.dims(2).product()});
  // Before opset 21 the parameters have an entry for each group.
  auto read = [&](size_t index) {
    return node.input(index).widen().reshape({groupCount, -1, 1});
  };
  return groups
      .apply("instance_norm", {node.builder.ints({2, 3}), read(1), read(2)},
             node.builder.real("epsilon", getEpsilon(node)))
      .reshape(x.dims())
      .castLike(node.input(0));
}

static Terms convertMeanVarianceNormalization(Node &node) {
  Term x = node.input(0).widen();
  Shape axes = node.getInts("axes", {0, 2, 3});
  if (axes.empty())
    axes = axesBetween(0, x.rank());
  Term deviation = getVariance(x, axes).apply("square_root");
  return ((x - x.mean(axes)) / (deviation + node.getFloat("epsilon", 1e-9F)))
      .castLike(node.input(0));
}

static Terms convertLpNormalization(Node &node) {
  Term x = node.input(0).widen();
  int64_t axis = node.getInt("axis", -1), order = node.getInt("p", 2);
  require(order == 1 || order == 2, "p must be 1 or 2");
  Term norm = order == 1 ? x.apply("absolute").sum(axis)
                         : (x * x).sum(axis).apply("square_root");
  return x.apply("divide_no_nan", norm).castLike(node.input(0));
}

static Terms convertLRN(Node &node) {
  int64_t size = node.getCount("size");
  return normalizeLocally(node.input(0).widen(), size, (size - 1) / 2,
                          node.getFloat("alpha", 1e-4F),
                          node.getFloat("beta", 0.75F),
                          node.getFloat("bias", 1))
      .castLike(node.input(0));
}

void addNormalization(ConversionTable &table) {
  table["BatchNormalization"] = convertBatchNormalization;
  table["GroupNormalization"] = convertGroupNormalization;
  table["InstanceNormalization"] = convertInstanceNormalization;
  table["LayerNormalization"] = convertLayerNormalization;
  table["LpNormalization"] = convertLpNormalization;
  table["LRN"] = convertLRN;
  table["MeanVarianceNormalization"] = convertMeanVarianceNormalization;
  table["RMSNormalization"] = convertRMSNormalization;
  // ONNX Runtime's older name, which it keeps in the default domain.
  table["SimplifiedLayerNormalization"] = convertRMSNormalization;
}

} // namespace mps::onnx
