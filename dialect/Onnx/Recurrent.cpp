#include "dialect/Onnx/Formulas.h"

using namespace mlir;

namespace mps::onnx {

namespace {

struct CellKind {
  StringRef mnemonic;
  /// For each gate of the mps op, its place in ONNX's weights.
  Shape gateOrder;
  SmallVector<StringRef> defaultActivations;
  /// The attributes of the mps op, and which of ONNX's activations each takes.
  SmallVector<std::pair<StringRef, size_t>> activationSlots;
};

} // namespace

static SmallVector<NamedAttribute>
getActivations(Node &node, const CellKind &kind, int64_t direction) {
  SmallVector<StringRef> given = node.getStrings("activations");
  size_t count = kind.defaultActivations.size();
  require(given.empty() || given.size() >= (direction + 1) * count,
          "has too few activations");
  SmallVector<NamedAttribute> attributes;
  for (auto [slot, index] : kind.activationSlots) {
    StringRef name = given.empty() ? kind.defaultActivations[index]
                                   : given[direction * count + index];
    std::optional<RNNActivation> activation =
        symbolizeRNNActivation(name.upper());
    if (!activation)
      refuse("the activation '" + name + "'");
    attributes.push_back(
        node.emitter.choice<RNNActivationAttr>(slot, *activation));
  }
  return attributes;
}

/// Runs one direction forwards over `x`. Gives the states of every step, and
/// then an LSTM's cells.
static Results runLayer(Node &node, const CellKind &kind, Tensor x,
                        int64_t direction, ArrayRef<Tensor> initial) {
  Emitter &emitter = node.emitter;
  auto getOwn = [&](Tensor all) {
    return all.slice(0, direction, direction + 1).squeeze(0);
  };
  int64_t gateCount = std::ssize(kind.gateOrder);
  auto reorder = [&](Tensor gates) {
    return gates.reshape({gateCount, -1})
        .gather(emitter.integers(kind.gateOrder), 0)
        .reshape({gates.dims()});
  };
  Tensor inputWeight = reorder(getOwn(node.input(1))),
         weight = reorder(getOwn(node.input(2)));
  SmallVector<NamedAttribute> attributes =
      getActivations(node, kind, direction);
  bool resetsAfter =
      kind.mnemonic == "gru" && node.getFlag("linear_before_reset");

  Tensor bias, secondaryBias;
  if (Tensor biases = node.optional(3)) {
    biases = getOwn(biases).reshape({2, -1});
    Tensor recurrent = biases.at(1).squeeze(0);
    if (resetsAfter) {
      Tensor hidden = weight.dim(1);
      secondaryBias = recurrent.slice(0, hidden * 2, INT64_MAX);
      recurrent = recurrent.slice(0, 0, hidden * 2).pad(0, 0, hidden);
    }
    bias = reorder(biases.at(0).squeeze(0) + recurrent);
  }

  SmallVector<Tensor> operands = {x, weight, inputWeight, bias};
  for (Tensor state : initial)
    operands.push_back(state ? getOwn(state) : Tensor());
  operands.emplace_back(); // The mask.
  if (kind.mnemonic == "gru") {
    operands.push_back(secondaryBias);
    attributes.push_back(emitter.flag("reset_after", resetsAfter));
  } else if (kind.mnemonic == "lstm") {
    // Those of mps look at the old cell in the output gate too.
    if (node.optional(7) || node.getFlag("input_forget"))
      refuse("peepholes and coupled gates");
    operands.emplace_back();
    attributes.push_back(emitter.flag("produce_cell", true));
  }
  return emitter.emit(kind.mnemonic, operands, attributes,
                      SmallVector<Type>(initial.size(), x.type()));
}

static Results convertRecurrent(Node &node, const CellKind &kind) {
  node.ignore("hidden_size");
  bool isBatchFirst = node.getFlag("layout");
  auto swapBatch = [&](Tensor x) {
    return x && isBatchFirst ? x.moveAxis(0, 1) : x;
  };
  Tensor x = swapBatch(node.input(0).ofRank(3));
  SmallVector<Tensor> initial = {swapBatch(node.optional(5))};
  if (kind.mnemonic == "lstm")
    initial.push_back(swapBatch(node.optional(6)));
  Tensor lengths = node.optional(4) ? node.input(4).toIndex()
                                    : x.dim(0).broadcast({x.dim(1)});
  Tensor length = lengths.along(1, x);
  StringRef mode =
      node.getChoice("direction", {"forward", "reverse", "bidirectional"});

  // For each output, its part from each direction.
  SmallVector<Results> parts(1 + initial.size());
  for (int64_t direction = 0; direction <= (mode == "bidirectional");
       ++direction) {
    auto orient = [&](Tensor sequence) {
      return mode == "reverse" || direction == 1
                 ? reverseSequences(sequence, lengths, 0, 1)
                 : sequence;
    };
    Results steps = runLayer(node, kind, orient(x), direction, initial);
    parts[0].push_back(
        select(x.positions(0) < length, orient(steps[0]), 0).unsqueeze(1));
    for (auto [i, states] : llvm::enumerate(steps))
      parts[i + 1].push_back(states.apply(
          "gather_along_axis", {(length - 1).broadcast({1, states.dims(1)}),
                                node.emitter.integers(0)}));
  }
  Results results = concat(parts[0], 1).moveAxis(2, isBatchFirst ? 0 : 2);
  for (const Results &last : ArrayRef(parts).drop_front())
    results.push_back(swapBatch(concat(last, 0)));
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
                                    {"output_gate_activation", 0},
                                    {"cell_gate_activation", 1},
                                    {"activation", 2}}});
  };
  table["RNN"] = [](Node &node) {
    return convertRecurrent(
        node, {"singlegate_rnn", {0}, {"Tanh"}, {{"activation", 0}}});
  };
}

} // namespace mps::onnx
