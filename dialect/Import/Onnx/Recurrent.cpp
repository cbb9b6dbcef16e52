#include "dialect/Import/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

namespace {

struct CellKind {
  StringRef mnemonic;
  /// For each gate of the mps op, its place in ONNX's weights.
  Shape gateOrder;
  SmallVector<StringRef> defaultActivations;
  /// The attributes of the mps op, and which of ONNX's activations each takes.
  /// Those of the gates come first, in the op's order.
  SmallVector<std::pair<StringRef, size_t>> activationSlots;
};

/// ONNX's activation of x is that of mps on scale * x + shift.
struct Activation {
  RNNActivation kind;
  double scale = 1, shift = 0;

  bool isPlain() const { return scale == 1 && shift == 0; }
};

} // namespace

/// Those of all directions, which take their parameters in turn.
static SmallVector<Activation> readActivations(Node &node, const CellKind &kind,
                                               size_t directionCount) {
  SmallVector<StringRef> names = node.getStrings("activations");
  size_t count = directionCount * kind.defaultActivations.size();
  for (size_t i = names.empty() ? directionCount : 0; i > 0; --i)
    names.append(kind.defaultActivations);
  require(names.size() >= count, "has too few activations");
  SmallVector<float> alphas = node.getFloats("activation_alpha"),
                     betas = node.getFloats("activation_beta");
  SmallVector<Activation> activations;
  size_t taken = 0;
  for (StringRef name : ArrayRef(names).take_front(count)) {
    if (name.equals_insensitive("HardSigmoid")) {
      float alpha = taken < alphas.size() ? alphas[taken] : 0.2F;
      float beta = taken < betas.size() ? betas[taken] : 0.5F;
      ++taken;
      activations.push_back({RNNActivation::HARD_SIGMOID, alpha / double{0.2F},
                             (beta - 0.5) / double{0.2F}});
    } else if (auto plain = symbolizeRNNActivation(name.upper())) {
      activations.push_back({*plain});
    } else {
      refuse("the activation '" + name + "'");
    }
  }
  return activations;
}

/// Takes the gates from ONNX's order to that of mps, and applies each one's
/// scale. The first axis holds them, and a bias takes the shift too.
static Term arrangeGates(Term gates, const CellKind &kind,
                         ArrayRef<Activation> activations) {
  GraphBuilder &builder = gates.getBuilder();
  int64_t count = std::ssize(kind.gateOrder);
  Term rows = gates.reshape({count, -1})
                  .gather(builder.ints(kind.gateOrder), 0)
                  .widen();
  if (!llvm::all_of(activations, std::mem_fn(&Activation::isPlain))) {
    Terms scaled;
    for (auto [i, activation] : llvm::enumerate(activations.take_front(count)))
      scaled.push_back(rows.at(i) * activation.scale +
                       (gates.rank() == 1 ? activation.shift : 0));
    rows = concat(scaled, 0);
  }
  return rows.reshape(gates.dims());
}

/// Runs one direction forwards over `x`. Gives the states of every step, and
/// then an LSTM's cells.
static Terms runLayer(Node &node, const CellKind &kind, Term x,
                      int64_t direction, ArrayRef<Activation> listed,
                      ArrayRef<Term> initial) {
  GraphBuilder &builder = node.builder;
  auto getOwn = [&](Term all) {
    return all.slice(0, direction, direction + 1).squeeze(0);
  };
  SmallVector<Activation> activations;
  SmallVector<NamedAttribute> attributes;
  for (auto [slot, index] : kind.activationSlots) {
    activations.push_back(
        listed[direction * kind.defaultActivations.size() + index]);
    attributes.push_back(
        builder.choice<RNNActivationAttr>(slot, activations.back().kind));
  }
  auto reorder = [&](Term gates) {
    return arrangeGates(gates, kind, activations);
  };
  Term inputWeight = reorder(getOwn(node.input(1).ofRank(3))),
       weight = reorder(getOwn(node.input(2).ofRank(3)));
  bool resetsAfter =
      kind.mnemonic == "gru" && node.getFlag("linear_before_reset");

  Term bias, secondaryBias;
  if (Term biases = node.optional(3)) {
    biases = getOwn(biases).widen().reshape({2, -1});
    Term recurrent = biases.at(1).squeeze(0);
    if (resetsAfter) {
      Term hidden = weight.dim(1);
      secondaryBias =
          recurrent.slice(0, hidden * 2, INT64_MAX) * activations.back().scale;
      recurrent = recurrent.slice(0, 0, hidden * 2).pad(0, 0, hidden);
    }
    bias = reorder(biases.at(0).squeeze(0) + recurrent);
  } else if (!llvm::all_of(activations, std::mem_fn(&Activation::isPlain))) {
    bias = reorder(weight.constant(0).broadcast({weight.dim(0)}));
  }

  Terms operands = {x, weight, inputWeight, bias};
  for (Term state : initial)
    operands.push_back(state ? getOwn(state).widen() : Term());
  operands.emplace_back(); // The mask.
  if (kind.mnemonic == "gru") {
    operands.push_back(secondaryBias);
    attributes.push_back(builder.flag("reset_after", resetsAfter));
  } else if (kind.mnemonic == "lstm") {
    operands.emplace_back();
    attributes.push_back(builder.flag("produce_cell", true));
  }
  return builder.emit(kind.mnemonic, operands, attributes,
                      SmallVector<Type>(initial.size(), x.type()));
}

static Terms convertRecurrent(Node &node, const CellKind &kind) {
  node.ignore("hidden_size");
  bool isBatchFirst = node.getFlag("layout");
  auto swapBatch = [&](Term x) {
    return x && isBatchFirst ? x.moveAxis(0, 1) : x;
  };
  Term x = swapBatch(node.input(0).ofRank(3)).widen();
  Terms initial = {swapBatch(node.optional(5))};
  if (kind.mnemonic == "lstm")
    initial.push_back(swapBatch(node.optional(6)));
  Term lengths = node.optional(4) ? node.input(4).toIndex()
                                  : x.dim(0).broadcast({x.dim(1)});
  Term length = lengths.along(1, x);
  StringRef mode =
      node.getChoice("direction", {"forward", "reverse", "bidirectional"});

  int64_t directionCount = mode == "bidirectional" ? 2 : 1;
  bool needsLoop = needsRecurrentLoop(node, kind.mnemonic);

  // For each output, its part from each direction.
  SmallVector<Terms> parts(1 + initial.size());
  for (int64_t direction = 0; direction < directionCount; ++direction) {
    auto orient = [&](Term sequence) {
      return mode == "reverse" || direction == 1
                 ? reverseSequences(sequence, lengths, 0, 1)
                 : sequence;
    };
    Terms steps =
        needsLoop
            ? runRecurrentLoop(node, kind.mnemonic, orient(x), direction,
                               initial)
            : runLayer(node, kind, orient(x), direction,
                       readActivations(node, kind, directionCount), initial);
    parts[0].push_back(
        select(x.positions(0) < length, orient(steps[0]), 0).unsqueeze(1));
    for (auto [i, states] : llvm::enumerate(steps))
      parts[i + 1].push_back(
          states.gatherAlong((length - 1).broadcast({1, states.dims(1)}), 0));
  }
  Terms results = concat(parts[0], 1).moveAxis(2, isBatchFirst ? 0 : 2);
  for (const Terms &last : ArrayRef(parts).drop_front())
    results.push_back(swapBatch(concat(last, 0)));
  for (Term &result : results)
    result = result.castLike(node.input(0));
  return results;
}

void addRecurrent(ConversionTable &table) {
  table["GRU"] = [](Node &node) {
    return convertRecurrent(node, {"gru",
                                   {0, 1, 2},
                                   {"Sigmoid", "Tanh"},
                                   {{"update_gate_activation", 0},
                                    {"reset_gate_activation", 0},
                                    {"output_gate_activation", 1}}});
  };
  table["LSTM"] = [](Node &node) {
    return convertRecurrent(node, {"lstm",
                                   {0, 2, 3, 1},
                                   {"Sigmoid", "Tanh", "Tanh"},
                                   {{"input_gate_activation", 0},
                                    {"forget_gate_activation", 0},
                                    {"cell_gate_activation", 1},
                                    {"output_gate_activation", 0},
                                    {"activation", 2}}});
  };
  table["RNN"] = [](Node &node) {
    return convertRecurrent(
        node, {"singlegate_rnn", {0}, {"Tanh"}, {{"activation", 0}}});
  };
}

} // namespace mps::onnx
