// Recurrent layers with options that the mps ops lack, spelled out as loops.

#include "dialect/Import/ControlFlow.h"
#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

namespace {

struct ActivationKind {
  StringLiteral name;
  /// How many of alpha and beta it takes, and their defaults.
  int parameterCount;
  float alpha, beta;
  Term (*formula)(Term x, double alpha, double beta);
};

using Activation = std::function<Term(Term)>;

} // namespace

static constexpr ActivationKind activationKinds[] = {
    {"Affine", 2, 1, 0, [](Term x, double a, double b) { return x * a + b; }},
    {"Elu", 1, 1, 0,
     [](Term x, double a, double) {
       return select(x > 0, x, expm1OfNegative(x) * a);
     }},
    {"HardSigmoid", 2, 0.2F, 0.5F, hardSigmoid},
    {"LeakyRelu", 1, 0.01F, 0,
     [](Term x, double a, double) {
       return x.apply("leaky_relu", x.constant(a));
     }},
    {"Relu", 0, 0, 0, [](Term x, double, double) { return x.apply("relu"); }},
    {"ScaledTanh", 2, 1, 1,
     [](Term x, double a, double b) { return (x * b).apply("tanh") * a; }},
    {"Sigmoid", 0, 0, 0,
     [](Term x, double, double) { return x.apply("sigmoid"); }},
    {"Softplus", 0, 0, 0, [](Term x, double, double) { return softplus(x); }},
    {"Softsign", 0, 0, 0, [](Term x, double, double) { return softsign(x); }},
    {"Tanh", 0, 0, 0, [](Term x, double, double) { return x.apply("tanh"); }},
    {"ThresholdedRelu", 1, 1, 0,
     [](Term x, double a, double) { return select(x > a, x, 0); }}};

bool needsRecurrentLoop(Node &node, StringRef mnemonic) {
  bool isLstm = mnemonic == "lstm";
  for (auto [i, name] : llvm::enumerate(node.getStrings("activations"))) {
    // The op has no weights in which to put the parameters of the cell's.
    bool takesHardSigmoid = !isLstm || i % 3 != 2;
    std::string lower = name.lower();
    if (lower != "relu" && lower != "sigmoid" && lower != "tanh" &&
        (lower != "hardsigmoid" || !takesHardSigmoid))
      return true;
  }
  // The peepholes of mps look at the old cell in the output gate too.
  return node.has("clip") ||
         (isLstm && (node.optional(7) || node.getFlag("input_forget")));
}

/// Those of one direction. All take their parameters in turn.
static SmallVector<Activation> readActivations(Node &node, size_t count,
                                               int64_t direction) {
  SmallVector<StringRef> names = node.getStrings("activations");
  SmallVector<float> alphas = node.getFloats("activation_alpha"),
                     betas = node.getFloats("activation_beta");
  ArrayRef<float> restAlphas = alphas, restBetas = betas;
  SmallVector<Activation> own;
  for (size_t i : llvm::seq((direction + 1) * count)) {
    require(names.empty() || i < names.size(), "has too few activations");
    StringRef usual = count > 1 && i % count == 0 ? "Sigmoid" : "Tanh",
              name = names.empty() ? usual : names[i];
    const ActivationKind *kind =
        llvm::find_if(activationKinds, [&](const auto &row) {
          return name.equals_insensitive(row.name);
        });
    if (kind == std::end(activationKinds))
      refuse("the activation '" + name + "'");
    float alpha = kind->parameterCount > 0 && !restAlphas.empty()
                      ? restAlphas.consume_front()
                      : kind->alpha,
          beta = kind->parameterCount > 1 && !restBetas.empty()
                     ? restBetas.consume_front()
                     : kind->beta;
    if (i >= direction * count)
      own.emplace_back([=](Term x) { return kind->formula(x, alpha, beta); });
  }
  return own;
}

Terms runRecurrentLoop(Node &node, StringRef mnemonic, Term x,
                       int64_t direction, ArrayRef<Term> initial) {
  bool isLstm = mnemonic == "lstm", isGru = mnemonic == "gru";
  SmallVector<Activation> activations = readActivations(node,
                                                        isLstm  ? 3
                                                        : isGru ? 2
                                                                : 1,
                                                        direction);
  auto getOwn = [&](Term all) { return all.at(direction).squeeze(0).widen(); };
  auto project = [](Term rows, Term matrix) {
    return matmul(rows, matrix, /*transposeLhs=*/false, /*transposeRhs=*/true);
  };
  float limit = node.getFloat("clip", INFINITY);
  auto fire = [&](size_t index, Term sum) {
    return activations[index](
        clip(sum, sum.constant(-limit), sum.constant(limit)));
  };
  Term weight = getOwn(node.input(2).ofRank(3));
  Terms biases =
      (node.optional(3) ? getOwn(node.input(3))
                        : x.constant(0).broadcast({weight.dim(0) * 2}))
          .split(0, 2, {});
  Term projected = project(x, getOwn(node.input(1).ofRank(3))) + biases[0];

  auto advanceGru = [&](Term given, Term state) {
    Terms parts = given.split(1, 3, {}), weights = weight.split(0, 3, {}),
          shifts = biases[1].split(0, 3, {});
    auto recur = [&](size_t i, Term rows) {
      return project(rows, weights[i]) + shifts[i];
    };
    Term update = fire(0, parts[0] + recur(0, state)),
         reset = fire(0, parts[1] + recur(1, state));
    Term candidate = node.getFlag("linear_before_reset")
                         ? reset * recur(2, state)
                         : recur(2, reset * state);
    return (1 - update) * fire(1, parts[2] + candidate) + update * state;
  };
  // The gates are the input's, the output's, the forgetting one and the cell's.
  auto advanceLstm = [&](Terms sums, Term cell) -> Terms {
    auto open = [&](size_t i, Term seen) {
      return fire(0, node.optional(7)
                         ? sums[i] +
                               seen * getOwn(node.input(7)).split(0, 3, {})[i]
                         : sums[i]);
    };
    Term input = open(0, cell),
         forget = node.getFlag("input_forget") ? 1 - input : open(2, cell);
    cell = forget * cell + input * fire(1, sums[3]);
    return {open(1, cell) * activations[2](cell), cell};
  };

  IntList shape = {x.dim(1), weight.dim(1)};
  Terms results = buildLoop(
      node.builder, x.dim(0), {},
      llvm::map_to_vector(initial,
                          [&](Term state) {
                            return state ? getOwn(state)
                                         : x.constant(0).broadcast(shape);
                          }),
      [&](Term step, Term, ArrayRef<Term> carried) {
        Term given = projected.gather(step, 0),
             sums = given + project(carried[0], weight) + biases[1];
        Terms next = isLstm  ? advanceLstm(sums.split(1, 4, {}), carried[1])
                     : isGru ? Terms(advanceGru(given, carried[0]))
                             : Terms(fire(0, sums));
        return Trip{{}, next, next};
      });
  return llvm::map_to_vector(
      ArrayRef<Term>(results).drop_front(initial.size()),
      [&](Term steps) { return steps.reshape({x.dim(0), shape}); });
}

} // namespace mps::onnx
