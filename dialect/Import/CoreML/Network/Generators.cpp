// Layers that make a tensor from its description.

#include "dialect/Import/CoreML/Network/Layer.h"

using namespace mlir;

namespace mps::coreml {

static Term fill(Layer &layer, const LayerProto::Fill &proto, Term shape) {
  return layer.number(proto.value()).broadcast(shape);
}

static Term drawNormal(Layer &layer, const LayerProto::Draw &proto,
                       Term shape) {
  return layer.call("random_normal", {{"shape", shape},
                                      {"seed", proto.seed()},
                                      {"mean", proto.first()},
                                      {"stddev", proto.second()}});
}

static Term drawUniform(Layer &layer, const LayerProto::Draw &proto,
                        Term shape) {
  return layer.call("random_uniform", {{"shape", shape},
                                       {"seed", proto.seed()},
                                       {"low", proto.first()},
                                       {"high", proto.second()}});
}

static Term drawCoins(Layer &layer, const LayerProto::Coin &proto, Term shape) {
  return layer.call("random_bernoulli", {{"shape", shape},
                                         {"seed", proto.seed()},
                                         {"prob", proto.probability()}});
}

static Terms convertCategorical(Layer &layer) {
  const LayerProto::Categorical &proto = layer.proto.categorical();
  Term logits =
      proto.has_logits() ? layer.input() : layer.input().apply("logarithm");
  return layer.call("random_categorical",
                    {{"x", logits / orDefault(proto.temperature(), 1)},
                     {"seed", proto.seed()},
                     {"size", proto.count()}});
}

/// The inputs take the places of the end, the start and the step, in order.
static Term countUp(Layer &layer, const LayerProto::Reals &proto) {
  Terms numbers = {layer.number(proto.first()), layer.number(proto.second()),
                   layer.number(proto.third())};
  for (auto [number, given] : llvm::zip(numbers, layer.getInputs()))
    number = given;
  numbers = layer.tighten(numbers);
  return layer.call("range_1d", {{"end", numbers[0].reshape({})},
                                 {"start", numbers[1].reshape({})},
                                 {"step", numbers[2].reshape({})}});
}

namespace {

/// Where a layer finds the shape of its result.
enum class ShapeSource : uint8_t { InputShape, Field, InputValue };

} // namespace

void addGeneratorLayers(LayerTable &table) {
  using enum LayerProto::KindCase;
  using enum ShapeSource;
  auto add = [&](LayerProto::KindCase kind, auto getProto, auto generate,
                 ShapeSource source) {
    table[kind] = [=](Layer &layer) {
      const auto &proto = (layer.proto.*getProto)();
      if (source == Field)
        return generate(layer, proto,
                        layer.builder.ints(toShape(proto.shape())));
      return generate(layer, proto,
                      source == InputShape ? layer.input().dims()
                                           : layer.integers(0));
    };
  };
  add(kBernoulli, &LayerProto::bernoulli, drawCoins, Field);
  add(kBernoulliLike, &LayerProto::bernoulli_like, drawCoins, InputShape);
  add(kDynamicBernoulli, &LayerProto::dynamic_bernoulli, drawCoins, InputValue);
  add(kFill, &LayerProto::fill, fill, Field);
  add(kFillLike, &LayerProto::fill_like, fill, InputShape);
  add(kDynamicFill, &LayerProto::dynamic_fill, fill, InputValue);
  add(kNormal, &LayerProto::normal, drawNormal, Field);
  add(kNormalLike, &LayerProto::normal_like, drawNormal, InputShape);
  add(kDynamicNormal, &LayerProto::dynamic_normal, drawNormal, InputValue);
  add(kUniform, &LayerProto::uniform, drawUniform, Field);
  add(kUniformLike, &LayerProto::uniform_like, drawUniform, InputShape);
  add(kDynamicUniform, &LayerProto::dynamic_uniform, drawUniform, InputValue);

  table[kCategorical] = convertCategorical;
  table[kConstant] = [](Layer &layer) {
    return layer.read(layer.proto.constant().data(),
                      toShape(layer.proto.constant().shape()));
  };
  table[kDynamicRange] = [](Layer &layer) {
    return countUp(layer, layer.proto.dynamic_range());
  };
  table[kImageConstant] = [](Layer &layer) {
    const LayerProto::Constant &proto = layer.proto.image_constant();
    return layer.read(proto.data(), toShape(proto.shape())).unsqueeze({0, 1});
  };
  table[kRange] = [](Layer &layer) {
    return countUp(layer, layer.proto.range());
  };
  table[kShape] = [](Layer &layer) { return layer.input().dims(); };
}

} // namespace mps::coreml
