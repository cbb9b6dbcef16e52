// Ops that fill a border.

include "dialect/IR/OpBase.td"

def MPS_PadOp : MPS_Op<"pad", Name> {
  let summary = "Extends each axis before and after";
  let arguments = (ins MPS_Tensor:$input, MPS_IntegerTensor:$before,
                       MPS_IntegerTensor:$after, Optional<MPS_Tensor>:$constant,
                       DefaultValuedAttr<MPS_PaddingModeAttr, "::mps::PaddingMode::CONSTANT">:$padding_mode);
  let results = (outs MPS_Tensor:$result);
  let shapeOperands = ["Before", "After"];
  let description = "That the amounts are two operands is a guess. The constant is 0 if absent.";
}

def MPS_PadGradientOp : MPS_Op<"pad_gradient", Api> {
  let summary = "Crops the gradient, folding back a border that was copied";
  let arguments = (ins MPS_ArithmeticTensor:$gradient, MPS_Tensor:$input,
                       MPS_IntegerTensor:$before, MPS_IntegerTensor:$after,
                       DefaultValuedAttr<MPS_PaddingModeAttr, "::mps::PaddingMode::CONSTANT">:$padding_mode);
  let results = (outs MPS_ArithmeticTensor:$result);
  let shapeOperands = ["Before", "After"];
}

def MPS_BandPartOp : MPS_Op<"band_part", Api> {
  let summary = "Keeps a band around each matrix's diagonal; a negative limit is none";
  let arguments = (ins MPS_Tensor:$input, MPS_IntegerTensor:$lower,
                       MPS_IntegerTensor:$upper);
  let results = (outs MPS_Tensor:$result);
}
