#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

static Tensor getAlpha(Call &call) { return call.input("alpha").widen(); }
static Tensor getBeta(Call &call) { return call.input("beta").widen(); }

/// Each takes `x`, in f32 if that is a narrower float.
static constexpr std::pair<StringRef, Tensor (*)(Call &, Tensor)> formulas[] = {
    {"clamped_relu",
     [](Call &call, Tensor x) {
       return minimum(x.apply("leaky_relu", getAlpha(call)), getBeta(call));
     }},
    {"elu",
     [](Call &call, Tensor x) {
       return select(x > 0, x, expm1OfNegative(x) * getAlpha(call));
     }},
    {"leaky_relu",
     [](Call &call, Tensor x) {
       return x.apply("leaky_relu", getAlpha(call));
     }},
    {"linear_activation",
     [](Call &call, Tensor x) { return x * getAlpha(call) + getBeta(call); }},
    {"prelu",
     [](Call &call, Tensor x) {
       return x.apply("leaky_relu", getAlpha(call).along(1, x));
     }},
    {"scaled_tanh",
     [](Call &call, Tensor x) {
       return (x * getBeta(call)).apply("tanh") * getAlpha(call);
     }},
    {"sigmoid_hard",
     [](Call &call, Tensor x) {
       return hardSigmoid(x, call.getNumber("alpha"), call.getNumber("beta"));
     }},
    {"softplus", [](Call &, Tensor x) { return softplus(x); }},
    {"softplus_parametric",
     [](Call &call, Tensor x) {
       return softplus(x * getBeta(call).along(1, x)) *
              getAlpha(call).along(1, x);
     }},
    {"softsign",
     [](Call &, Tensor x) { return x / (x.apply("absolute") + 1); }},
    {"thresholded_relu", [](Call &call, Tensor x) {
       return select(x < getAlpha(call), x.constant(0), x);
     }}};

static Results convertGelu(Call &call) {
  StringRef mode = call.getChoice(
      "mode", {"exact", "tanh_approximation", "sigmoid_approximation"});
  if (mode == "exact")
    return call.input().apply("gelu");
  Tensor x = call.input().widen();
  return mode == "tanh_approximation" ? geluByTanh(x)
                                      : x * (x * 1.702).apply("sigmoid");
}

void addActivations(ConversionTable &table) {
  for (auto row : formulas)
    table[row.first] = [row](Call &call) {
      return row.second(call, call.input().widen());
    };
  table["gelu"] = convertGelu;
  table["relu6"] = [](Call &call) {
    Tensor x = call.input();
    return clip(x, x.constant(0), x.constant(6));
  };
  table["softmax"] = [](Call &call) {
    return call.input().apply("softmax",
                              call.emitter.integers(call.getInt("axis", -1)));
  };
}

} // namespace mps::coreml
