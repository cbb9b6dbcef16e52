// Random numbers from Philox4x32-10.
//
// A state is seven si32: 1, four counter words and two key words, lowest first.
// An op that draws may have the next state as a second result, whose counter is
// past the blocks that were used.
//
// A uniform element i comes from word i % 4 of the block at the counter plus
// i / 4. For f32 in [0, 1) that gives Apple's numbers. All else is our guess,
// such as that the other ops take a block for each element.

include "dialect/IR/OpBase.td"

defvar state = TensorOf<[SI32]>;

def MPS_InitRandomPhiloxStateOp : MPS_Op<"init_random_philox_state", Api> {
  let summary = "A state from a seed, or from counter low, counter high and key";
  let arguments = (ins Variadic<MPS_IntegerTensor>:$seeds);
  let results = (outs state:$result);
}

def MPS_UpdateRandomStateOp : MPS_Op<"update_random_state", Api> {
  let summary = "The state after so many blocks have been used";
  let arguments = (ins state:$state, MPS_IntegerTensor:$amount);
  let results = (outs state:$result);
}

class MPS_DrawOp<string mnemonic, Type type, dag parameters, string meaning>
    : MPS_Op<mnemonic, Api, [AttrSizedOperandSegments]> {
  let summary = meaning;
  let arguments = !con((ins state:$state, MPS_IntegerTensor:$shape), parameters,
                       (ins OptionalAttr<TypeAttr>:$dtype));
  let results = (outs type:$values, Optional<state>:$next_state);
  let shapeOperands = ["Shape"];
  let shapeRule = "return inferDraw(*this, getDtype());";
}

defvar normal = (ins Optional<MPS_FloatTensor>:$mean, Optional<MPS_FloatTensor>:$deviation);
defvar limits = (ins Optional<MPS_NumberTensor>:$minimum, Optional<MPS_NumberTensor>:$maximum);
defvar method = (ins DefaultValuedAttr<MPS_NormalSamplingMethodAttr,
                                       "::mps::NormalSamplingMethod::INV_CDF">:$sampling_method);

def MPS_RandomUniformOp : MPS_DrawOp<"random_uniform", TensorOf<[MPS_DeviceFloat, SI32]>, limits,
    "Floats in [min, max), by default [0, 1), or integers in [min, max]">;
def MPS_RandomNormalOp : MPS_DrawOp<"random_normal", MPS_DeviceFloatTensor, !con(normal, method),
    "Normally distributed floats, by default with mean 0 and deviation 1">;
def MPS_RandomTruncatedNormalOp : MPS_DrawOp<"random_truncated_normal", MPS_DeviceFloatTensor,
    !con(normal, limits, method), "A normal limited to [min, max), by default [-2, 2)"> {
  let description = "It is always sampled through the inverse distribution function.";
}

def MPS_DropoutOp : MPS_Op<"dropout", Api> {
  let summary = "Zeroes each element with the probability rate, and does not rescale";
  let description = "The seed is our addition. The same seed drops the same elements.";
  let arguments = (ins MPS_NumberTensor:$input, MPS_FloatTensor:$rate,
                       DefaultValuedAttr<MPS_IntAttr, "0">:$seed);
  let results = (outs MPS_NumberTensor:$result);
}
