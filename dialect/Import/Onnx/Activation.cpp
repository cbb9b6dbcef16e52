#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

static Term gelu(Node &node, Term x) {
  if (node.getChoice("approximate", {"none", "tanh"}) == "none")
    return x.apply("gelu");
  return geluByTanh(x);
}

static Term swish(Node &node, Term x) {
  float alpha = node.getFloat("alpha", 1);
  return alpha == 1 ? x.apply("swish") : x * (x * alpha).apply("sigmoid");
}

Term logSoftmax(Term x, int64_t axis) {
  Term shifted = x - x.reduce("reduction_max", axis);
  // Keeping the largest term, 1, out of the sum preserves a result near zero.
  Term rest = select(shifted != 0, shifted.apply("exponent"), 0).sum(axis);
  Term ties = (shifted == 0).castLike(x).sum(axis) - 1;
  return shifted - log1p(rest + ties);
}

static Term softmax(Term x, int64_t axis) { return x.softmax(axis); }

static Term hardmax(Term x, int64_t axis) {
  Term best = x.reduce("reduction_argmax", axis);
  return (x.positions(axis) == best.toIndex()).castLike(x);
}

/// Before opset 13 these ops take all the axes from `axis` on together.
static Term alongAxis(Node &node, Term x, Term (*formula)(Term, int64_t)) {
  if (node.opset >= 13)
    return formula(x, node.getInt("axis", -1));
  int64_t axis = x.normalize(node.getInt("axis", 1));
  if (axis == x.rank() - 1)
    return formula(x, axis);
  return formula(x.apply("flatten_2d", node.builder.ints(axis)), 1)
      .reshape(x.dims());
}

/// Each takes the first input, in f32 if that is a narrower float.
static constexpr std::pair<StringRef, Term (*)(Node &, Term)> formulas[] = {
    {"Celu",
     [](Node &node, Term x) {
       float alpha = node.getFloat("alpha", 1);
       return select(x > 0, x, expm1OfNegative(x / alpha) * alpha);
     }},
    {"Elu",
     [](Node &node, Term x) {
       return select(x > 0, x, expm1OfNegative(x) * node.getFloat("alpha", 1));
     }},
    {"GeGLU",
     [](Node &node, Term x) { return gelu(node, x) * node.input(1).widen(); }},
    {"Gelu", gelu},
    {"Hardmax", [](Node &node, Term x) { return alongAxis(node, x, hardmax); }},
    {"HardSigmoid",
     [](Node &node, Term x) {
       return hardSigmoid(x, node.getFloat("alpha", 0.2F),
                          node.getFloat("beta", 0.5F));
     }},
    {"HardSwish",
     [](Node &, Term x) { return x * hardSigmoid(x, 1.0 / 6, 0.5); }},
    {"LeakyRelu",
     [](Node &node, Term x) {
       return x.apply("leaky_relu", x.constant(node.getFloat("alpha", 0.01F)));
     }},
    {"LogSoftmax",
     [](Node &node, Term x) { return alongAxis(node, x, logSoftmax); }},
    {"Mish", [](Node &, Term x) { return x * softplus(x).apply("tanh"); }},
    {"Selu",
     [](Node &node, Term x) {
       return select(x > 0, x,
                     expm1OfNegative(x) * node.getFloat("alpha", 1.6732632F)) *
              node.getFloat("gamma", 1.050701F);
     }},
    {"Shrink",
     [](Node &node, Term x) {
       if (!x.isFloat())
         refuse("an integer input");
       float bias = node.getFloat("bias", 0),
             limit = node.getFloat("lambd", 0.5F);
       return select(x < -limit, x + bias, select(x > limit, x - bias, 0));
     }},
    {"Softplus", [](Node &, Term x) { return softplus(x); }},
    {"Softsign", [](Node &, Term x) { return softsign(x); }},
    {"SwiGLU",
     [](Node &node, Term x) { return swish(node, x) * node.input(1).widen(); }},
    {"Swish", swish},
    {"ThresholdedRelu", [](Node &node, Term x) {
       return select(x > node.getFloat("alpha", 1), x, 0);
     }}};

void addActivations(ConversionTable &table) {
  for (auto row : formulas)
    table[row.first] = [row](Node &node) {
      return row.second(node, node.input(0).widen()).castLike(node.input(0));
    };
  table["PRelu"] = [](Node &node) {
    Term x = node.input(0), slope = node.input(1);
    if (node.opset < 7)
      refuse("the slope's broadcasting before opset 7");
    return x.isFloat() ? x.apply("leaky_relu", slope)
                       : select(x < 0, x * slope, x);
  };
  table["Relu"] = [](Node &node) {
    Term x = node.input(0);
    return x.isFloat() ? x.apply("relu") : atLeast(x, 0);
  };
  table["Softmax"] = [](Node &node) {
    return alongAxis(node, node.input(0), softmax);
  };
}

} // namespace mps::onnx
