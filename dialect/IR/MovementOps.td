// Ops that rearrange elements without looking at them.

include "dialect/IR/OpBase.td"

def MPS_ReshapeOp : MPS_Op<"reshape", File> {
  let summary = "The same elements in row-major order; one extent may be -1";
  let arguments = (ins MPS_Tensor:$input, MPS_IntegerTensor:$shape,
                       MPS_UnknownSlot:$unknown);
  let results = (outs MPS_Tensor:$result);
  let slots = ["?"];
  let shapeOperands = ["Shape"];
}

def MPS_PermuteOp : MPS_Op<"permute", File> {
  let summary = "Result dimension i is input dimension permutation[i]";
  let arguments = (ins MPS_Tensor:$input, MPS_IntegerTensor:$permutation);
  let results = (outs MPS_Tensor:$result);
  let shapeOperands = ["Permutation"];
}

def MPS_BroadcastToOp : MPS_Op<"broadcast_to", File> {
  let summary = "Broadcasts to a shape, in which a 1 keeps a larger extent";
  let arguments = (ins MPS_Tensor:$input, MPS_IntegerTensor:$shape);
  let results = (outs MPS_Tensor:$result);
  let shapeOperands = ["Shape"];
}

def MPS_ConcatOp : MPS_Op<"concat", File> {
  let summary = "Joins tensors along an axis, or interleaves their slices";
  let arguments = (ins Variadic<MPS_Tensor>:$inputs, MPS_IntegerTensor:$axis,
                       UnitAttr:$interleave);
  let results = (outs MPS_Tensor:$result);
  let slots = ["?"];
  let shapeOperands = ["Axis"];
}

def MPS_SplitOp : MPS_Op<"split", File> {
  let summary = "Cuts a tensor along an axis into pieces of the given sizes";
  let description = [{
    With `num_splits` in place of the sizes, each piece has the extent divided
    by that count, rounded up, and the last takes the rest.
  }];
  let arguments = (ins MPS_Tensor:$input, MPS_IntegerTensor:$axis,
                       Optional<MPS_IntegerTensor>:$sizes,
                       OptionalAttr<MPS_IntAttr>:$num_splits);
  let results = (outs Variadic<MPS_Tensor>:$pieces);
  let slots = ["?"];
  let shapeOperands = ["Axis", "Sizes"];
}
