// Layers that choose elements by their positions or their order.

#include "dialect/Import/CoreML/Network/Layer.h"

using namespace mlir;

namespace mps::coreml {

static Term gather(Layer &layer, StringRef op, int64_t axis) {
  return layer.call(
      op,
      {{"x", layer.cargo()}, {"indices", layer.integers(1)}, {"axis", axis}});
}

static Term scatter(Layer &layer, StringRef op, int64_t axis, int64_t mode) {
  return layer.call(op, {{"data", layer.input()},
                         {"indices", layer.integers(1)},
                         {"updates", layer.input(2)},
                         {"axis", axis},
                         {"mode", nameCase(mode, {"update", "add", "sub", "mul",
                                                  "div", "max", "min"})}});
}

/// How far each element of a matrix lies above the `diagonal`.
static Term getHeights(Layer &layer, int64_t diagonal) {
  Term x = layer.input();
  return x.positions(-1) - x.positions(-2) - layer.builder.ints(diagonal);
}

static Terms convertOneHot(Layer &layer) {
  const LayerProto::OneHot &proto = layer.proto.one_hot();
  return layer.call(
      "one_hot",
      {{"indices", layer.integers(0)},
       {"axis", proto.axis()},
       {"one_hot_vector_size",
        layer.has(1) ? layer.integers(1) : layer.builder.ints(proto.size())},
       {"on_value", proto.on()},
       {"off_value", proto.off()}});
}

static Terms convertSuppression(Layer &layer) {
  const LayerProto::Suppression &proto = layer.proto.suppression();
  return layer.callAll(
      "non_maximum_suppression",
      {{"boxes", layer.input()},
       {"scores", layer.input(1)},
       {"iou_threshold",
        layer.has(2) ? layer.input(2) : layer.number(proto.overlap_limit())},
       {"score_threshold",
        layer.has(3) ? layer.input(3) : layer.number(proto.least_score())},
       {"max_boxes",
        layer.has(4) ? layer.integers(4) : layer.builder.ints(proto.count())},
       {"per_class_suppression", proto.per_class()}});
}

void addIndexingLayers(LayerTable &table) {
  using enum LayerProto::KindCase;
  table[kArgsort] = [](Layer &layer) {
    const LayerProto::AlongAxis &proto = layer.proto.argsort();
    return layer.call("argsort", {{"x", layer.input()},
                                  {"axis", proto.axis()},
                                  {"ascending", proto.second() == 0}});
  };
  table[kBandPart] = [](Layer &layer) {
    const LayerProto::Edge &proto = layer.proto.band_part();
    return layer.call("band_part", {{"x", layer.input()},
                                    {"lower", proto.before()},
                                    {"upper", proto.after()}});
  };
  table[kGather] = [](Layer &layer) {
    return gather(layer, "gather", layer.proto.gather().axis());
  };
  table[kGatherAlong] = [](Layer &layer) {
    return gather(layer, "gather_along_axis",
                  layer.proto.gather_along().axis());
  };
  table[kGatherNd] = [](Layer &layer) { return gather(layer, "gather_nd", 0); };
  table[kLowerTriangle] = [](Layer &layer) {
    return select(getHeights(layer, layer.proto.lower_triangle().value()) <= 0,
                  layer.input(), 0);
  };
  table[kNonZero] = [](Layer &layer) {
    return layer.call("non_zero", {{"x", layer.input()}});
  };
  table[kOneHot] = convertOneHot;
  table[kReverseSequences] = [](Layer &layer) {
    const LayerProto::Edge &axes = layer.proto.reverse_sequences();
    return layer.call("reverse_sequence", {{"x", layer.input()},
                                           {"lengths", layer.integers(1)},
                                           {"batch_axis", axes.before()},
                                           {"seq_axis", axes.after()}});
  };
  table[kScatter] = [](Layer &layer) {
    return scatter(layer, "scatter", layer.proto.scatter().axis(),
                   layer.proto.scatter().second());
  };
  table[kScatterAlong] = [](Layer &layer) {
    const LayerProto::AlongAxis &proto = layer.proto.scatter_along();
    return scatter(layer, "scatter_along_axis", proto.axis(), proto.second());
  };
  table[kScatterNd] = [](Layer &layer) {
    return scatter(layer, "scatter_nd", 0, layer.proto.scatter_nd().value());
  };
  table[kSlidingWindows] = [](Layer &layer) {
    const LayerProto::AlongAxis &proto = layer.proto.sliding_windows();
    return layer.call("sliding_windows", {{"x", layer.input()},
                                          {"axis", proto.axis()},
                                          {"size", proto.second()},
                                          {"stride", proto.third()}});
  };
  table[kSuppression] = convertSuppression;
  table[kTopK] = [](Layer &layer) {
    const LayerProto::AlongAxis &proto = layer.proto.top_k();
    return layer.callAll(
        "topk", {{"x", layer.input()},
                 {"axis", proto.axis()},
                 {"ascending", proto.third()},
                 {"k", layer.has(1) ? layer.integers(1)
                                    : layer.builder.ints(proto.second())}});
  };
  table[kUpperTriangle] = [](Layer &layer) {
    return select(getHeights(layer, layer.proto.upper_triangle().value()) >= 0,
                  layer.input(), 0);
  };
}

} // namespace mps::coreml
