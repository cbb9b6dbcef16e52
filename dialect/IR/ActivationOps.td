include "dialect/IR/OpBase.td"

class MPS_ActivationOp<string mnemonic, MPS_Evidence evidence, string meaning>
    : MPS_Op<mnemonic, evidence, [SameOperandsAndResultElementType]> {
  let summary = meaning;
  let arguments = (ins MPS_FloatTensor:$input);
  let results = (outs MPS_FloatTensor:$result);
  let shapeRule = "return inferred(getInput().getType());";
}

// The operands broadcast together.
class MPS_ActivationWithOperandsOp<string mnemonic, dag operands, string meaning>
    : MPS_Op<mnemonic, Api, [SameOperandsAndResultElementType]> {
  let summary = meaning;
  let arguments = operands;
  let results = (outs MPS_FloatTensor:$result);
  let shapeRule = "return inferBroadcast(*this, elementTypeOf(getInput()));";
}

def MPS_ReluOp : MPS_ActivationOp<"relu", Api, "max(x, 0); a NaN stays">;
def MPS_ReluGradientOp : MPS_ActivationWithOperandsOp<"relu_gradient",
    (ins MPS_FloatTensor:$gradient, MPS_FloatTensor:$input),
    "The gradient where x > 0, else 0">;
def MPS_LeakyReluOp : MPS_ActivationWithOperandsOp<"leaky_relu",
    (ins MPS_FloatTensor:$input, MPS_FloatTensor:$alpha),
    "x if positive, else alpha * x">;
def MPS_LeakyReluGradientOp : MPS_ActivationWithOperandsOp<"leaky_relu_gradient",
    (ins MPS_FloatTensor:$gradient, MPS_FloatTensor:$input, MPS_FloatTensor:$alpha),
    "The gradient where x > 0, else alpha times it">;
def MPS_SigmoidGradientOp : MPS_ActivationWithOperandsOp<"sigmoid_gradient",
    (ins MPS_FloatTensor:$gradient, MPS_FloatTensor:$input),
    "The gradient of sigmoid at its input x">;
def MPS_SigmoidOp : MPS_ActivationOp<"sigmoid", File, "1 / (1 + exp(-x))">;
def MPS_SwishOp : MPS_ActivationOp<"swish", File, "x * sigmoid(x)">;
def MPS_GeluOp : MPS_ActivationOp<"gelu", File, "x * (1 + erf(x / sqrt(2))) / 2">;

def MPS_SoftmaxGradientOp : MPS_Op<"softmax_gradient", Api> {
  let summary = "The gradient of softmax";
  let description = "That the input is the logits, not the softmax, is a guess.";
  let arguments = (ins MPS_FloatTensor:$gradient, MPS_FloatTensor:$input,
                       MPS_IntegerTensor:$axis);
  let results = (outs MPS_FloatTensor:$result);
  let shapeOperands = ["Axis"];
}

def MPS_SoftmaxOp : MPS_Op<"softmax", File> {
  let summary = "Exponentials, scaled to sum to 1 along an axis";
  let arguments = (ins MPS_FloatTensor:$input, MPS_IntegerTensor:$axis);
  let results = (outs MPS_FloatTensor:$result);
  let shapeOperands = ["Axis"];
}
