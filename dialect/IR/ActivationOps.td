include "dialect/IR/OpBase.td"

class MPS_ActivationOp<string mnemonic, MPS_Evidence evidence, string meaning>
    : MPS_Op<mnemonic, evidence, [SameOperandsAndResultElementType]> {
  let summary = meaning;
  let arguments = (ins MPS_FloatTensor:$input);
  let results = (outs MPS_FloatTensor:$result);
  let shapeRule = "return inferred(getInput().getType());";
}

def MPS_SigmoidOp : MPS_ActivationOp<"sigmoid", File, "1 / (1 + exp(-x))">;
def MPS_SwishOp : MPS_ActivationOp<"swish", File, "x * sigmoid(x)">;
def MPS_GeluOp : MPS_ActivationOp<"gelu", File, "x * (1 + erf(x / sqrt(2))) / 2">;

def MPS_SoftmaxOp : MPS_Op<"softmax", File> {
  let summary = "Exponentials, scaled to sum to 1 along an axis";
  let arguments = (ins MPS_FloatTensor:$input, MPS_IntegerTensor:$axis);
  let results = (outs MPS_FloatTensor:$result);
  let shapeOperands = ["Axis"];
}
