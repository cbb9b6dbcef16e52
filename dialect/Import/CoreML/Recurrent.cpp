#include "dialect/Import/CoreML/Call.h"
#include "dialect/Import/CoreML/RecurrentLoop.h"

using namespace mlir;

namespace mps::coreml {

namespace {

struct CellKind {
  StringRef mnemonic;
  /// For each gate of the mps op, its place in Core ML's weights.
  Shape gateOrder;
  /// The attributes of the mps op, and the parameter that sets each.
  SmallVector<std::pair<StringRef, StringRef>> activations;
};

} // namespace

/// "lecun_tanh" is the scaled one of neural networks. That of a program has
/// factors of 1 in coremltools' tests.
static StringRef getActivation(Call &call, StringRef parameter) {
  StringRef name = call.getChoice(
      parameter,
      {parameter == "recurrent_activation" ? "sigmoid" : "tanh", "sigmoid",
       "tanh", "relu", "linear", "hard_sigmoid", "scaled_tanh", "lecun_tanh"});
  return name == "scaled_tanh" ? "tanh" : name;
}

/// Nothing if the mps op can do all that is asked. Only neural networks give
/// "gate_clip" and "coupled".
static std::optional<Cell> findSpecialCell(Call &call, const CellKind &kind,
                                           StringRef suffix) {
  auto read = [&](StringRef name) {
    Term given = call.optional((name + suffix).str());
    return given ? given.toF32() : given;
  };
  bool isSpecial = call.has(("peephole" + suffix).str()) || call.has("clip") ||
                   call.has("gate_clip") || call.getFlag("coupled");
  for (StringRef parameter : llvm::make_second_range(kind.activations))
    isSpecial |= getActivation(call, parameter) == "lecun_tanh";
  if (!isSpecial)
    return std::nullopt;
  require(read("weight_ih") && read("weight_hh"), "its weights are missing");
  return Cell{kind.mnemonic,
              read("weight_ih"),
              read("weight_hh"),
              read("bias"),
              read("peephole"),
              getActivation(call, "recurrent_activation"),
              getActivation(call, "cell_activation"),
              getActivation(call, "activation"),
              call.getNumber("clip", infinity),
              call.getNumber("gate_clip", infinity),
              call.getFlag("coupled")};
}

/// A GRU's `bias` is that of its recurrent product. Adds the input's to it, and
/// gives the part that the reset gate scales, if any.
static Term mergeBiases(Call &call, Term &bias, Term inputBias, Term weight) {
  Term gated;
  if (bias && call.getFlag("reset_after")) {
    Term units = weight.dim(1);
    gated = bias.slice(0, units * 2, INT64_MAX);
    bias = bias.slice(0, 0, units * 2).pad(0, 0, units);
  }
  if (inputBias)
    bias = bias ? bias + inputBias : inputBias;
  return gated;
}

/// Runs forwards over `x`, with the weights whose names end in `suffix`. Gives
/// the states of every step, and then an LSTM's cells.
static Terms runLayer(Call &call, const CellKind &kind, Term x,
                      StringRef suffix, ArrayRef<Term> initial) {
  ImportBuilder &builder = call.builder;
  if (std::optional<Cell> cell = findSpecialCell(call, kind, suffix))
    return runCells(builder, *cell, x, initial);
  auto read = [&](StringRef name) {
    Term gates = call.inputLike((name + suffix).str(), x);
    return gates.reshape({std::ssize(kind.gateOrder), -1})
        .gather(builder.ints(kind.gateOrder), 0)
        .reshape(gates.dims());
  };
  Terms operands = {x, read("weight_hh"), read("weight_ih"),
                    call.has(("bias" + suffix).str()) ? read("bias") : Term()};
  llvm::append_range(operands, initial);
  operands.emplace_back(); // The mask.
  SmallVector<NamedAttribute> attributes;
  for (auto [slot, parameter] : kind.activations)
    attributes.push_back(builder.choice<RNNActivationAttr>(
        slot, symbolizeRNNActivation(getActivation(call, parameter).upper())
                  .value_or(RNNActivation::NONE)));
  if (kind.mnemonic == "gru") {
    Term inputBias = call.has("input_bias") ? read("input_bias") : Term();
    Term gated = mergeBiases(call, operands[3], inputBias, operands[1]);
    operands.push_back(gated);
    attributes.push_back(
        builder.flag("reset_after", call.getFlag("reset_after")));
  } else if (kind.mnemonic == "lstm") {
    operands.emplace_back(); // The peepholes.
    attributes.push_back(builder.flag("produce_cell", true));
  }
  return builder.emit(kind.mnemonic, operands, attributes,
                      SmallVector<Type>(initial.size(), x.type()));
}

static Terms convertRecurrent(Call &call, const CellKind &kind) {
  Term x = call.input().ofRank(3);
  Terms initial = call.inputLike("initial_h", x);
  if (kind.mnemonic == "lstm")
    initial.push_back(call.inputLike("initial_c", x));
  StringRef direction =
      call.getChoice("direction", {"forward", "reverse", "bidirectional"});
  int64_t count = direction == "bidirectional" ? 2 : 1;
  for (StringRef name :
       {"weight_ih_back", "weight_hh_back", "bias_back", "peephole_back"})
    if (count == 1)
      call.ignore(name);

  // For each output, its part from each direction.
  SmallVector<Terms> parts(1 + initial.size());
  for (int64_t side = 0; side < count; ++side) {
    Terms own;
    for (Term state : initial) {
      Term width = state.ofRank(2).dim(1) / count;
      own.push_back(count == 1
                        ? state
                        : state.slice(1, width * side, width * (side + 1)));
    }
    Terms steps = runLayer(
        call, kind, side == 1 || direction == "reverse" ? x.reverse(0) : x,
        side == 1 ? "_back" : "", own);
    // A layer that only runs in reverse leaves its steps in the order taken.
    parts[0].push_back(side == 1 ? steps[0].reverse(0) : steps[0]);
    for (auto [i, states] : llvm::enumerate(steps))
      parts[i + 1].push_back(states.slice(0, -1, INT64_MAX).squeeze(0));
  }
  Terms results;
  for (const Terms &sides : parts)
    results.push_back(concat(sides, -1));
  if (!call.getFlag("output_sequence"))
    results[0] = results[1].unsqueeze(0);
  return results;
}

void addRecurrent(ConversionTable &table) {
  table["gru"] = [](Call &call) {
    // The reset gate scales the state before the recurrent product, as in
    // coremltools' tests. The formula in the op's definition says otherwise.
    return convertRecurrent(
        call, {"gru",
               {2, 0, 1},
               {{"update_gate_activation", "recurrent_activation"},
                {"reset_gate_activation", "recurrent_activation"},
                {"output_gate_activation", "activation"}}});
  };
  table["lstm"] = [](Call &call) {
    return convertRecurrent(
        call, {"lstm",
               {0, 1, 3, 2},
               {{"input_gate_activation", "recurrent_activation"},
                {"forget_gate_activation", "recurrent_activation"},
                {"output_gate_activation", "recurrent_activation"},
                {"cell_gate_activation", "cell_activation"},
                {"activation", "activation"}}});
  };
  table["rnn"] = [](Call &call) {
    return convertRecurrent(
        call, {"singlegate_rnn", {0}, {{"activation", "activation"}}});
  };
}

} // namespace mps::coreml
