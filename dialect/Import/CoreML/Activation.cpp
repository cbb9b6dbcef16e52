#include "dialect/Import/CoreML/Call.h"

using namespace mlir;

namespace mps::coreml {

static Term getAlpha(Call &call) { return call.input("alpha").widen(); }
static Term getBeta(Call &call) { return call.input("beta").widen(); }

/// Each takes `x`, in f32 if that is a narrower float.
static constexpr std::pair<StringRef, Term (*)(Call &, Term)> formulas[] = {
    {"clamped_relu",
     [](Call &call, Term x) {
       return minimum(x.apply("leaky_relu", getAlpha(call)), getBeta(call));
     }},
    {"elu",
     [](Call &call, Term x) {
       return select(x > 0, x, expm1OfNegative(x) * getAlpha(call));
     }},
    {"leaky_relu",
     [](Call &call, Term x) { return x.apply("leaky_relu", getAlpha(call)); }},
    {"linear_activation",
     [](Call &call, Term x) { return x * getAlpha(call) + getBeta(call); }},
    {"prelu",
     [](Call &call, Term x) {
       return x.apply("leaky_relu", getAlpha(call).along(1, x));
     }},
    {"scaled_tanh",
     [](Call &call, Term x) {
       return (x * getBeta(call)).apply("tanh") * getAlpha(call);
     }},
    {"sigmoid_hard",
     [](Call &call, Term x) {
       return hardSigmoid(x, call.getNumber("alpha"), call.getNumber("beta"));
     }},
    {"softplus", [](Call &, Term x) { return softplus(x); }},
    {"softplus_parametric",
     [](Call &call, Term x) {
       return softplus(x * getBeta(call).along(1, x)) *
              getAlpha(call).along(1, x);
     }},
    {"softsign", [](Call &, Term x) { return softsign(x); }},
    {"thresholded_relu", [](Call &call, Term x) {
       return select(x < getAlpha(call), x.constant(0), x);
     }}};

static Terms convertGelu(Call &call) {
  StringRef mode = call.getChoice(
      "mode", {"exact", "tanh_approximation", "sigmoid_approximation"});
  if (mode == "exact")
    return call.input().apply("gelu");
  Term x = call.input().widen();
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
    Term x = call.input();
    return clip(x, x.constant(0), x.constant(6));
  };
  table["softmax"] = [](Call &call) {
    return call.input().softmax(call.getInt("axis", -1));
  };
}

} // namespace mps::coreml
