// Products with matrices of weights, and normalisation.

#include "dialect/Import/CoreML/Network/Layer.h"

using namespace mlir;

namespace mps::coreml {

/// `proto` is that of an inner product or a matmul.
static Term multiplyByWeights(Layer &layer, Term x, const auto &proto) {
  if (proto.quantizes_input())
    refuse("int8DynamicQuantize, whose rounding is not published");
  return layer.call("linear",
                    {{"x", x},
                     {"weight", layer.read(proto.weights(),
                                           {proto.outputs(), proto.inputs()})},
                     {"bias", layer.readIf(proto.adds_bias(), proto.bias(),
                                           proto.outputs())}});
}

static Terms convertInnerProduct(Layer &layer) {
  const LayerProto::Dense &proto = layer.proto.inner_product();
  Term x = layer.input();
  if (x.rank() <= 3)
    return multiplyByWeights(layer, x, proto);
  return multiplyByWeights(layer, x.reshape({x.dims(0, -3), proto.inputs()}),
                           proto)
      .unsqueeze({-2, -1});
}

static Terms convertMatmul(Layer &layer) {
  const LayerProto::Matmul &proto = layer.proto.matmul();
  if (!layer.has(1))
    return multiplyByWeights(layer, layer.input(), proto);
  // Unlike a program's, the result keeps the axis that a vector gains.
  Term x = layer.input(), y = layer.input(1);
  return layer.call("matmul", {{"x", x.rank() == 1 ? x.unsqueeze(0) : x},
                               {"y", y.rank() == 1 ? y.unsqueeze(1) : y},
                               {"transpose_x", proto.transposes_lhs()},
                               {"transpose_y", proto.transposes_rhs()}});
}

static Term embed(Layer &layer, Term indices, const LayerProto::Dense &proto,
                  bool hasBias) {
  Term table = layer.read(proto.weights(), {proto.outputs(), proto.inputs()})
                   .moveAxis(0, 1);
  Term rows = layer.call("gather", {{"x", table}, {"indices", indices}});
  return hasBias ? rows + layer.read(proto.bias(), proto.outputs()) : rows;
}

static Term standardize(Layer &layer, Shape axes, double epsilon) {
  return layer.call(
      "layer_norm",
      {{"x", layer.input()}, {"axes", std::move(axes)}, {"epsilon", epsilon}});
}

static Terms convertBatchNorm(Layer &layer) {
  const LayerProto::BatchNorm &proto = layer.proto.batch_norm();
  auto read = [&](const WeightsProto &weights) {
    return layer.read(weights, proto.channels());
  };
  Term gamma = read(proto.gamma()), beta = read(proto.beta());
  float epsilon = orDefault(proto.epsilon(), 1e-5F);
  return onImages(layer.input(), [&](Term x) {
    if (proto.measures() && proto.per_instance())
      return layer.call(
          "instance_norm",
          {{"x", x}, {"gamma", gamma}, {"beta", beta}, {"epsilon", epsilon}});
    Term mean = proto.measures() ? x.mean({0, 2, 3}) : read(proto.mean());
    Term variance = proto.measures()
                        ? (x - mean).apply("square").mean({0, 2, 3})
                        : read(proto.variance());
    return layer.call("batch_norm",
                      {{"x", x},
                       {"mean", mean.reshape(proto.channels())},
                       {"variance", variance.reshape(proto.channels())},
                       {"gamma", gamma},
                       {"beta", beta},
                       {"epsilon", epsilon}});
  });
}

static Terms convertMeanVariance(Layer &layer) {
  const LayerProto::MeanVariance &proto = layer.proto.mean_variance();
  Shape axes = axesBetween(proto.across_channels() ? -3 : -2, 0);
  if (proto.scales())
    return standardize(layer, axes, orDefault(proto.epsilon(), 1e-6F));
  return layer.input() - layer.input().mean(axes);
}

static Terms convertLayerNorm(Layer &layer) {
  const LayerProto::LayerNorm &proto = layer.proto.layer_norm();
  Shape shape = toShape(proto.shape());
  return layer.call("layer_norm", {{"x", layer.input()},
                                   {"axes", axesBetween(-std::ssize(shape), 0)},
                                   {"gamma", layer.read(proto.gamma(), shape)},
                                   {"beta", layer.read(proto.beta(), shape)},
                                   {"epsilon", proto.epsilon()}});
}

static Terms convertLocalResponse(Layer &layer) {
  const LayerProto::LocalResponse &proto = layer.proto.local_response();
  return onImages(layer.input(), [&](Term x) {
    return layer.call("local_response_norm",
                      {{"x", x},
                       {"size", proto.size()},
                       {"alpha", proto.alpha()},
                       {"beta", proto.beta()},
                       {"k", orDefault(proto.offset(), 1)}});
  });
}

/// A vector is for the channels.
static Term readForImage(Layer &layer, const WeightsProto &weights,
                         const Shape &shape) {
  Term values = layer.read(weights, shape);
  return shape.size() == 1 && shape[0] != 1 ? values.unsqueeze({1, 2}) : values;
}

static Terms convertScale(Layer &layer) {
  const LayerProto::Constant &proto = layer.proto.scale();
  Term y =
      layer.input() * readForImage(layer, proto.data(), toShape(proto.shape()));
  return proto.adds_bias() ? y + readForImage(layer, proto.bias(),
                                              toShape(proto.bias_shape()))
                           : y;
}

static Terms convertDot(Layer &layer) {
  auto dot = [](Term a, Term b) { return (a * b).sum({-3, -2, -1}); };
  Term x = layer.input(), y = layer.input(1);
  if (layer.proto.dot().value() == 0)
    return dot(x, y);
  return dot(x, y) /
         (dot(x, x).apply("square_root") * dot(y, y).apply("square_root"));
}

void addDenseLayers(LayerTable &table) {
  using enum LayerProto::KindCase;
  table[kBatchNorm] = convertBatchNorm;
  table[kBias] = [](Layer &layer) {
    const LayerProto::Constant &proto = layer.proto.bias();
    return layer.input() +
           readForImage(layer, proto.data(), toShape(proto.shape()));
  };
  table[kChannelSoftmax] = [](Layer &layer) {
    return layer.input().softmax(-3);
  };
  table[kDot] = convertDot;
  table[kEmbedding] = [](Layer &layer) {
    const LayerProto::Dense &proto = layer.proto.embedding();
    return embed(layer, layer.integers(0).squeeze({-3, -2, -1}), proto,
                 proto.adds_bias())
        .unsqueeze({-2, -1});
  };
  table[kEmbeddingNd] = [](Layer &layer) {
    const LayerProto::Dense &proto = layer.proto.embedding_nd();
    return embed(layer, layer.integers(0).squeeze(-1), proto,
                 proto.has_nd_bias());
  };
  table[kInnerProduct] = convertInnerProduct;
  table[kL2Normalize] = [](Layer &layer) {
    return layer.call(
        "l2_norm",
        {{"x", layer.input()},
         {"epsilon", orDefault(layer.proto.l2_normalize().value(), 1e-6F)}});
  };
  table[kLayerNorm] = convertLayerNorm;
  table[kLocalResponse] = convertLocalResponse;
  table[kMatmul] = convertMatmul;
  table[kMeanVariance] = convertMeanVariance;
  table[kScale] = convertScale;
  table[kSoftmax] = [](Layer &layer) {
    return layer.input().softmax(layer.proto.softmax().axis());
  };
}

} // namespace mps::coreml
