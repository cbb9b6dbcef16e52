// Recurrent layers, on [sequence, batch, features, 1, 1].

#include "dialect/Import/CoreML/Network/Layer.h"

using namespace mlir;

namespace mps::coreml {

using Activations = google::protobuf::RepeatedPtrField<ActivationProto>;
using Gates = std::initializer_list<const WeightsProto *>;

/// Of what an activation takes, and by default of an LSTM's cell.
static constexpr float defaultLimit = 50;

/// A device has each with fixed factors, which coremltools leaves at 0.
static StringRef getActivation(const ActivationProto &proto) {
  auto has = [](const ActivationProto::Numbers &numbers, double alpha,
                double beta) {
    return std::abs(numbers.alpha() - alpha) < 0.01 &&
           std::abs(numbers.beta() - beta) < 0.01;
  };
  if (proto.has_relu())
    return "relu";
  if (proto.has_sigmoid())
    return "sigmoid";
  if (proto.has_tanh() ||
      (proto.has_scaled_tanh() &&
       (has(proto.scaled_tanh(), 0, 0) || has(proto.scaled_tanh(), 1, 1))))
    return "tanh";
  if (has(proto.scaled_tanh(), 1.7159, 2.0 / 3))
    return "lecun_tanh";
  if (proto.has_hard_sigmoid() &&
      (has(proto.hard_sigmoid(), 0, 0) || has(proto.hard_sigmoid(), 0.2, 0.5)))
    return "hard_sigmoid";
  if (proto.has_linear() &&
      (has(proto.linear(), 0, 0) || has(proto.linear(), 1, 0)))
    return "linear";
  refuse("an activation that a device's recurrent layers lack");
}

static SmallVector<StringRef> getActivations(const Activations &protos,
                                             int count) {
  require(protos.size() == count, "needs " + Twine(count) + " activations");
  return llvm::map_to_vector(protos, getActivation);
}

/// Null if all the activations are flat beyond the limit.
static Term getGateLimit(Layer &layer, ArrayRef<StringRef> activations) {
  bool matters = llvm::is_contained(activations, "relu") ||
                 llvm::is_contained(activations, "linear");
  return matters ? layer.number(defaultLimit) : Term();
}

static Term readGates(Layer &layer, Gates gates, ArrayRef<int64_t> shape,
                      bool isPresent = true) {
  if (!isPresent)
    return {};
  return concat(llvm::map_to_vector(gates,
                                    [&](const WeightsProto *gate) {
                                      return layer.read(*gate, shape);
                                    }),
                0);
}

/// An input, for each entry of the batch, or zeros if it is left out.
static Term getInitial(Layer &layer, size_t index, int64_t units) {
  Term state = layer.has(index) ? layer.input(index).reshape({-1, units})
                                : layer.number(0);
  return state.broadcast({layer.input().dim(1), units});
}

/// Adds the sequence to `parameters`, and gives the results their five axes.
static Terms run(Layer &layer, StringRef op, bool givesSteps, bool reverses,
                 SmallVector<Parameter, 0> parameters) {
  parameters.append({{"x", layer.input().ofRank(5).squeeze({3, 4})},
                     {"output_sequence", givesSteps},
                     {"direction", reverses ? "reverse" : "forward"}});
  return llvm::map_to_vector(layer.callAll(op, parameters), [](Term result) {
    return result.rank() == 3 ? result.unsqueeze({3, 4})
                              : result.unsqueeze({0, 3, 4});
  });
}

static Terms convertRecurrence(Layer &layer) {
  const LayerProto::Recurrence &proto = layer.proto.recurrence();
  int64_t units = proto.units();
  StringRef activation = getActivation(proto.activation());
  return run(layer, "rnn", proto.gives_steps(), proto.reverses(),
             {{"weight_ih",
               layer.read(proto.input_weights(), {units, proto.inputs()})},
              {"weight_hh", layer.read(proto.state_weights(), {units, units})},
              {"bias", layer.readIf(proto.adds_bias(), proto.bias(), units)},
              {"initial_h", getInitial(layer, 1, units)},
              {"activation", activation},
              {"gate_clip", getGateLimit(layer, activation)}});
}

static Terms convertGru(Layer &layer) {
  const LayerProto::Gru &proto = layer.proto.gru();
  int64_t units = proto.units();
  SmallVector<StringRef> activations = getActivations(proto.activations(), 2);
  return run(
      layer, "gru", proto.gives_steps(), proto.reverses(),
      {{"weight_ih", readGates(layer,
                               {&proto.reset_input(), &proto.output_input(),
                                &proto.update_input()},
                               {units, proto.inputs()})},
       {"weight_hh", readGates(layer,
                               {&proto.reset_state(), &proto.output_state(),
                                &proto.update_state()},
                               {units, units})},
       {"bias", readGates(layer,
                          {&proto.reset_bias(), &proto.output_bias(),
                           &proto.update_bias()},
                          units, proto.adds_bias())},
       {"initial_h", getInitial(layer, 1, units)},
       {"recurrent_activation", activations[0]},
       {"activation", activations[1]},
       {"gate_clip", getGateLimit(layer, activations)}});
}

/// `side` is 1 for the backward half of a bidirectional layer.
static Terms runLstm(Layer &layer, const LayerProto::Lstm &proto, int side) {
  require(side < proto.directions_size(), "its weights are missing");
  const LayerProto::LstmOptions &options = proto.options();
  const LayerProto::LstmWeights &gates = proto.directions(side);
  int64_t units = proto.units();
  SmallVector<StringRef> activations = getActivations(
      side == 0 ? proto.activations() : proto.backward_activations(), 3);
  Term inputWeight = readGates(layer,
                               {&gates.input_input(), &gates.forget_input(),
                                &gates.output_input(), &gates.cell_input()},
                               {units, proto.inputs()});
  Term bias = readGates(layer,
                        {&gates.input_bias(), &gates.forget_bias(),
                         &gates.output_bias(), &gates.cell_bias()},
                        units, options.adds_bias());
  if (options.raises_forget_bias()) {
    Term ones = layer.number(1).broadcast(units).pad(0, units, 2 * units);
    bias = bias ? bias + ones : ones;
  }
  return run(
      layer, "lstm", options.gives_steps(), side == 1 || proto.reverses(),
      {{"weight_ih", inputWeight},
       {"weight_hh", readGates(layer,
                               {&gates.input_state(), &gates.forget_state(),
                                &gates.output_state(), &gates.cell_state()},
                               {units, units})},
       {"bias", bias},
       {"peephole",
        readGates(layer,
                  {&gates.input_peephole(), &gates.forget_peephole(),
                   &gates.output_peephole()},
                  units, options.has_peepholes())},
       {"initial_h", getInitial(layer, 1 + 2 * side, units)},
       {"initial_c", getInitial(layer, 2 + 2 * side, units)},
       {"recurrent_activation", activations[0]},
       {"cell_activation", activations[1]},
       {"activation", activations[2]},
       {"clip", orDefault(options.cell_limit(), defaultLimit)},
       {"coupled", options.couples_gates()},
       {"gate_clip", getGateLimit(layer, ArrayRef(activations).drop_back())}});
}

void addRecurrentLayers(LayerTable &table) {
  using enum LayerProto::KindCase;
  table[kBidirectionalLstm] = [](Layer &layer) -> Terms {
    Terms forward = runLstm(layer, layer.proto.bidirectional_lstm(), 0),
          backward = runLstm(layer, layer.proto.bidirectional_lstm(), 1);
    return {concat({forward[0], backward[0].reverse(0)}, 2), forward[1],
            forward[2], backward[1], backward[2]};
  };
  table[kGru] = convertGru;
  table[kLstm] = [](Layer &layer) {
    return runLstm(layer, layer.proto.lstm(), 0);
  };
  table[kRecurrence] = convertRecurrence;
}

} // namespace mps::coreml
