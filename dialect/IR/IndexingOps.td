// Ops that address elements by the values of another tensor.

include "dialect/IR/OpBase.td"

def MPS_GatherAlongAxisOp : MPS_Op<"gather_along_axis", File> {
  let summary = "Picks, for each index, that element along the axis";
  let description = [{
    The result has the shape of the indices. One out of range reads 0.
  }];
  let arguments = (ins MPS_Tensor:$input, MPS_IntegerTensor:$indices,
                       MPS_IntegerTensor:$axis, MPS_UnknownSlot:$unknown);
  let results = (outs MPS_Tensor:$result);
  let slots = ["?"];
  let shapeOperands = ["Axis"];
}
