// Layers that work element by element, and reductions.

#include "dialect/Import/CoreML/Network/Layer.h"

using namespace mlir;

namespace mps::coreml {

using Row = std::pair<LayerProto::KindCase, StringRef>;

static Term applyOp(Layer &layer, StringRef op, Term x) {
  return layer.call(op, {{"x", x}});
}

/// A parameter has one entry, or one for each channel.
static Term readPerChannel(Layer &layer, const WeightsProto &weights) {
  if (weights.floats().size() == sizeof(float) ||
      weights.halves().size() == sizeof(uint16_t))
    return layer.read(weights, 1);
  return layer.read(weights, layer.input().staticExtent(-3))
      .along(-3, layer.input());
}

static Terms convertActivation(Layer &layer) {
  using Proto = ActivationProto;
  const Proto &proto = layer.proto.activation();
  Term x = layer.input();
  auto apply = [&](StringRef op, const Proto::Numbers &numbers) {
    return layer.call(
        op, {{"x", x}, {"alpha", numbers.alpha()}, {"beta", numbers.beta()}});
  };
  switch (proto.kind_case()) {
  case Proto::kLinear:
    // That is how coremltools writes a cast to floats.
    return proto.linear().alpha() == 1 && proto.linear().beta() == 0
               ? x
               : apply("linear_activation", proto.linear());
  case Proto::kRelu:
    return applyOp(layer, "relu", x);
  case Proto::kLeakyRelu:
    return apply("leaky_relu", proto.leaky_relu());
  case Proto::kThresholdedRelu:
    return apply("thresholded_relu", proto.thresholded_relu());
  case Proto::kPrelu:
    return layer.call(
        "leaky_relu",
        {{"x", x}, {"alpha", readPerChannel(layer, proto.prelu().alpha())}});
  case Proto::kTanh:
    return applyOp(layer, "tanh", x);
  case Proto::kScaledTanh:
    return apply("scaled_tanh", proto.scaled_tanh());
  case Proto::kSigmoid:
    return applyOp(layer, "sigmoid", x);
  case Proto::kHardSigmoid:
    return apply("sigmoid_hard", proto.hard_sigmoid());
  case Proto::kElu:
    return apply("elu", proto.elu());
  case Proto::kSoftsign:
    return applyOp(layer, "softsign", x);
  case Proto::kSoftplus:
    return applyOp(layer, "softplus", x);
  case Proto::kParametricSoftplus:
    return softplus(x *
                    readPerChannel(layer, proto.parametric_softplus().beta())) *
           readPerChannel(layer, proto.parametric_softplus().alpha());
  case Proto::KIND_NOT_SET:
    break;
  }
  refuse("an activation of no kind that we know");
}

static Terms convertUnary(Layer &layer) {
  const LayerProto::Unary &proto = layer.proto.unary();
  Term x = layer.input();
  if (float scale = orDefault(proto.scale(), 1);
      scale != 1 || proto.shift() != 0)
    x = x * scale + proto.shift();
  StringRef op = nameCase(proto.type(), {"sqrt", "rsqrt", "inverse", "pow",
                                         "exp", "log", "abs", "threshold"});
  return layer.call(op == "pow" && proto.alpha() == 2 ? "square" : op,
                    {{"x", x},
                     {"y", proto.alpha()},
                     {"alpha", proto.alpha()},
                     {"epsilon", orDefault(proto.epsilon(), 1e-6F)}});
}

/// Folds the inputs from the left. A single one meets `alpha`, if there is any.
static Term combine(Layer &layer, StringRef op,
                    std::optional<float> alpha = {}) {
  Terms operands = layer.getInputs();
  if (operands.size() == 1 && alpha)
    operands.push_back(layer.number(*alpha));
  // These differ on integers.
  if (op != "real_div" && op != "pow")
    operands = layer.tighten(operands);
  Term result = layer.has(0) ? operands.front() : layer.input();
  for (Term operand : llvm::drop_begin(operands))
    result = layer.call(op, {{"x", result.castLike(operand)}, {"y", operand}});
  return result;
}

static void addElementwiseLayers(LayerTable &table) {
  using enum LayerProto::KindCase;
  for (Row row : std::initializer_list<Row>{{kAcos, "acos"},
                                            {kAsin, "asin"},
                                            {kAtan, "atan"},
                                            {kAtanh, "atanh"},
                                            {kCos, "cos"},
                                            {kCosh, "cosh"},
                                            {kErf, "erf"},
                                            {kExp2, "exp2"},
                                            {kSign, "sign"},
                                            {kSin, "sin"},
                                            {kSinh, "sinh"},
                                            {kTan, "tan"},
                                            {kTanh, "tanh"}})
    table[row.first] = [row](Layer &layer) {
      return applyOp(layer, row.second, layer.input());
    };
  for (Row row : std::initializer_list<Row>{
           {kCeil, "ceil"}, {kFloor, "floor"}, {kRound, "round"}})
    table[row.first] = [row](Layer &layer) {
      return layer.cargo().isFloat() ? applyOp(layer, row.second, layer.input())
                                     : layer.input();
    };
  for (Row row : std::initializer_list<Row>{{kDivide, "real_div"},
                                            {kFloorDivide, "floor_div"},
                                            {kImageMax, "maximum"},
                                            {kImageMin, "minimum"},
                                            {kMaximum, "maximum"},
                                            {kMinimum, "minimum"},
                                            {kModulo, "mod"},
                                            {kPower, "pow"},
                                            {kProduct, "mul"},
                                            {kSubtract, "sub"},
                                            {kSum, "add"}})
    table[row.first] = [row](Layer &layer) {
      return combine(layer, row.second);
    };
  for (Row row : std::initializer_list<Row>{{kLogicalAnd, "logical_and"},
                                            {kLogicalOr, "logical_or"},
                                            {kLogicalXor, "logical_xor"}})
    table[row.first] = [row](Layer &layer) {
      return layer.call(row.second,
                        {{"x", layer.truth(0)}, {"y", layer.truth(1)}});
    };
  auto addWithAlpha = [&](LayerProto::KindCase kind, StringRef op,
                          auto getProto) {
    table[kind] = [=](Layer &layer) {
      return combine(layer, op, (layer.proto.*getProto)().value());
    };
  };
  addWithAlpha(kAdd, "add", &LayerProto::add);
  addWithAlpha(kEqual, "equal", &LayerProto::equal);
  addWithAlpha(kGreater, "greater", &LayerProto::greater);
  addWithAlpha(kGreaterEqual, "greater_equal", &LayerProto::greater_equal);
  addWithAlpha(kLess, "less", &LayerProto::less);
  addWithAlpha(kLessEqual, "less_equal", &LayerProto::less_equal);
  addWithAlpha(kMultiply, "mul", &LayerProto::multiply);
  addWithAlpha(kNotEqual, "not_equal", &LayerProto::not_equal);

  table[kAcosh] = [](Layer &layer) { return layer.input().apply("acosh"); };
  table[kActivation] = convertActivation;
  table[kAsinh] = [](Layer &layer) { return layer.input().apply("asinh"); };
  table[kAverage] = [](Layer &layer) {
    return combine(layer, "add").toF32() /
           static_cast<double>(layer.getInputs().size());
  };
  auto addWithBounds = [&](LayerProto::KindCase kind, StringRef op,
                           auto getProto) {
    table[kind] = [=](Layer &layer) {
      const LayerProto::Reals &proto = (layer.proto.*getProto)();
      return layer.call(op, {{"x", layer.input()},
                             {"alpha", proto.first()},
                             {"beta", proto.second()}});
    };
  };
  addWithBounds(kClampedRelu, "clamped_relu", &LayerProto::clamped_relu);
  addWithBounds(kClip, "clip", &LayerProto::clip);
  table[kCopy] = [](Layer &layer) { return layer.input(); };
  table[kGelu] = [](Layer &layer) {
    StringRef mode =
        nameCase(layer.proto.gelu().value(),
                 {"exact", "tanh_approximation", "sigmoid_approximation"});
    return layer.call("gelu", {{"x", layer.input()}, {"mode", mode}});
  };
  table[kLogicalNot] = [](Layer &layer) {
    return applyOp(layer, "logical_not", layer.truth(0));
  };
  table[kUnary] = convertUnary;
  table[kWhere] = [](Layer &layer) {
    Terms choices = layer.tighten({layer.input(1), layer.input(2)});
    return select(layer.truth(0), choices[0], choices[1]);
  };
}

static Terms convertImageReduction(Layer &layer) {
  const LayerProto::ImageReduction &proto = layer.proto.image_reduction();
  StringRef op =
      nameCase(proto.type(), {"sum", "mean", "prod", "log", "sum_square",
                              "l1_norm", "l2_norm", "max", "min", "argmax"});
  Shape axes = llvm::map_to_vector(
      nameCase(proto.axes(), {"CHW", "HW", "C", "H", "W"}), [](char axis) {
        return static_cast<int64_t>(StringRef("CHW").find(axis)) - 3;
      });
  require(op != "argmax" || axes.size() == 1,
          "finds the greatest along one axis only");
  if (op == "log")
    return (layer.input() + orDefault(proto.epsilon(), 1e-6F))
        .apply("logarithm")
        .sum(axes);
  return layer.call(("reduce_" + op).str(), {{"x", layer.input()},
                                             {"axes", axes},
                                             {"axis", axes[0]},
                                             {"keep_dims", true}});
}

static void addReductionLayers(LayerTable &table) {
  using enum LayerProto::KindCase;
  auto addReduction = [&](LayerProto::KindCase kind, StringRef op,
                          auto getProto) {
    table[kind] = [=](Layer &layer) {
      const LayerProto::Reduction &proto = (layer.proto.*getProto)();
      Term x = layer.input();
      return layer.call(op,
                        {{"x", x},
                         {"axes", proto.takes_all() ? axesBetween(0, x.rank())
                                                    : toShape(proto.axes())},
                         {"keep_dims", proto.keeps_axes()}});
    };
  };
  addReduction(kReduceL1, "reduce_l1_norm", &LayerProto::reduce_l1);
  addReduction(kReduceL2, "reduce_l2_norm", &LayerProto::reduce_l2);
  addReduction(kReduceLogSum, "reduce_log_sum", &LayerProto::reduce_log_sum);
  addReduction(kReduceLogSumExp, "reduce_log_sum_exp",
               &LayerProto::reduce_log_sum_exp);
  addReduction(kReduceMax, "reduce_max", &LayerProto::reduce_max);
  addReduction(kReduceMean, "reduce_mean", &LayerProto::reduce_mean);
  addReduction(kReduceMin, "reduce_min", &LayerProto::reduce_min);
  addReduction(kReduceProduct, "reduce_prod", &LayerProto::reduce_product);
  addReduction(kReduceSquares, "reduce_sum_square",
               &LayerProto::reduce_squares);
  addReduction(kReduceSum, "reduce_sum", &LayerProto::reduce_sum);

  auto addSearch = [&](LayerProto::KindCase kind, StringRef op, auto getProto) {
    table[kind] = [=](Layer &layer) {
      const LayerProto::AlongAxis &proto = (layer.proto.*getProto)();
      return layer.call(op, {{"x", layer.input()},
                             {"axis", proto.axis()},
                             {"keep_dims", proto.second() == 0}});
    };
  };
  addSearch(kArgmax, "reduce_argmax", &LayerProto::argmax);
  addSearch(kArgmin, "reduce_argmin", &LayerProto::argmin);

  table[kCumulativeSum] = [](Layer &layer) {
    const LayerProto::AlongAxis &proto = layer.proto.cumulative_sum();
    GraphBuilder &builder = layer.builder;
    return layer.input().apply("cumulative_sum",
                               layer.has(1) ? layer.integers(1)
                                            : builder.ints(proto.axis()),
                               {builder.flag("exclusive", proto.second() != 0),
                                builder.flag("reverse", proto.third() != 0)});
  };
  table[kImageReduction] = convertImageReduction;
}

void addArithmeticLayers(LayerTable &table) {
  addElementwiseLayers(table);
  addReductionLayers(table);
}

} // namespace mps::coreml
