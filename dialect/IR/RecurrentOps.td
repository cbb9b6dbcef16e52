// Recurrent layers. With G gates, D directions and H hidden units:
//
//   input             [T, N, I], or [T, N, DGH] without input weights
//   recurrent_weight  [GH, H], or [2, GH, H] if bidirectional
//   input_weight      [DGH, I]      bias       [DGH]
//   states            [N, DH] or [1, N, DH]    mask  broadcasts to [T, N, DH]
//   peephole          [4H], or [2, 4H]         secondary_bias  [DH]
//
// The results hold every step: [T, N, DH]. With `training` the last result is
// the gates before their activations, [T, N, DGH]. A GRU with `reset_after`
// saves a fourth value for each unit, which we guess is what the reset gate
// multiplies. A gradient op recomputes the forward pass, and so does not read
// what was saved. Its state and cell gradients are those that reach the last
// step.

include "dialect/IR/OpBase.td"

class MPS_ActivationAttr<string default>
    : DefaultValuedAttr<MPS_RNNActivationAttr, "::mps::RNNActivation::" # default>;

defvar given = MPS_FloatTensor;
defvar maybe = Optional<MPS_FloatTensor>;
defvar core = (ins given:$input, given:$recurrent_weight);
defvar saved = (ins given:$gradient, given:$saved_state);
defvar inputSide = (ins maybe:$input_weight, maybe:$bias, maybe:$init_state);
defvar directions = (ins MPS_FlagAttr:$reverse, MPS_FlagAttr:$bidirectional,
                         MPS_FlagAttr:$training);

defvar singleGate = !con(inputSide, directions,
    (ins maybe:$mask, MPS_ActivationAttr<"RELU">:$activation));
defvar lstm = !con(inputSide, directions,
    (ins maybe:$init_cell, maybe:$mask, maybe:$peephole,
         MPS_FlagAttr:$forget_gate_last, MPS_FlagAttr:$produce_cell,
         MPS_ActivationAttr<"SIGMOID">:$input_gate_activation,
         MPS_ActivationAttr<"SIGMOID">:$forget_gate_activation,
         MPS_ActivationAttr<"TANH">:$cell_gate_activation,
         MPS_ActivationAttr<"SIGMOID">:$output_gate_activation,
         MPS_ActivationAttr<"TANH">:$activation));
defvar gru = !con(inputSide, directions,
    (ins maybe:$mask, maybe:$secondary_bias, MPS_FlagAttr:$reset_gate_first,
         MPS_FlagAttr:$reset_after, MPS_FlagAttr:$flip_z,
         MPS_ActivationAttr<"SIGMOID">:$update_gate_activation,
         MPS_ActivationAttr<"SIGMOID">:$reset_gate_activation,
         MPS_ActivationAttr<"TANH">:$output_gate_activation));

class MPS_RecurrentOp<string mnemonic, dag operands, string meaning>
    : MPS_Op<mnemonic, Api, [AttrSizedOperandSegments, SameOperandsElementType]> {
  let summary = meaning;
  let arguments = !con(core, operands);
  let results = (outs Variadic<MPS_FloatTensor>:$outputs);
  let shapeRule = "return RecurrentLayer::of(*this).inferResultTypes(*this);";
}

def MPS_SinglegateRNNOp : MPS_RecurrentOp<"singlegate_rnn", singleGate,
    "h = activation(x W^T + h R^T + bias)">;
def MPS_SinglegateRNNGradientOp : MPS_RecurrentOp<"singlegate_rnn_gradient",
    !con(saved, (ins maybe:$state_gradient), singleGate),
    "The gradients for x, R, W, bias and h0, leaving out absent operands">;
def MPS_LSTMOp : MPS_RecurrentOp<"lstm", lstm,
    "Gates i, f, z, o: c = f c + i z and h = o activation(c); gives h, then c if asked or training">;
def MPS_LSTMGradientOp : MPS_RecurrentOp<"lstm_gradient",
    !con(saved, (ins given:$forward_cell, maybe:$state_gradient, maybe:$cell_gradient), lstm),
    "The gradients for x, R, W, bias, peephole, h0 and c0, leaving out absent operands">;
def MPS_GRUOp : MPS_RecurrentOp<"gru", gru,
    "Gates z, r, o: h = z h + (1 - z) o, or its mirror image with flip_z">;
def MPS_GRUGradientOp : MPS_RecurrentOp<"gru_gradient",
    !con(saved, (ins given:$forward_output, maybe:$state_gradient), gru),
    "The gradients for x, R, W, bias, h0 and the secondary bias, leaving out absent operands">;
