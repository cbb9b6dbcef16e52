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

def MPS_Flatten2DOp : MPS_Op<"flatten_2d", Api> {
  let summary = "A matrix of the axes before the given one by the rest";
  let arguments = (ins MPS_Tensor:$input, MPS_IntegerTensor:$axis);
  let results = (outs MPS_Tensor:$result);
  let shapeOperands = ["Axis"];
}

def MPS_ExpandDimsOp : MPS_Op<"expand_dims", Name> {
  let summary = "Adds axes of extent 1, at these places in the result";
  let arguments = (ins MPS_Tensor:$input, MPS_IntegerTensor:$axes);
  let results = (outs MPS_Tensor:$result);
  let shapeOperands = ["Axes"];
}

def MPS_SqueezeOp : MPS_Op<"squeeze", Api> {
  let summary = "Removes the listed axes of extent 1, or all if there is no list";
  let arguments = (ins MPS_Tensor:$input, Optional<MPS_IntegerTensor>:$axes);
  let results = (outs MPS_Tensor:$result);
  let shapeOperands = ["Axes"];
}

def MPS_TransposeOp : MPS_Op<"transpose", Name> {
  let summary = "Swaps two axes";
  let arguments = (ins MPS_Tensor:$input, MPS_IntegerTensor:$first_axis,
                       MPS_IntegerTensor:$second_axis);
  let results = (outs MPS_Tensor:$result);
  let shapeOperands = ["FirstAxis", "SecondAxis"];
}

def MPS_ShapeOp : MPS_Op<"shape", Api> {
  let summary = "The extents of a tensor";
  let arguments = (ins MPS_Tensor:$input);
  let results = (outs TensorOf<[SI32]>:$result);
}

def MPS_GetCoordinatesOp : MPS_Op<"get_coordinates", Name> {
  let summary = "Each element is its own position along the axis";
  let arguments = (ins MPS_IntegerTensor:$shape, MPS_IntegerTensor:$axis);
  let results = (outs TensorOf<[SI32]>:$result);
  let shapeOperands = ["Shape", "Axis"];
}

def MPS_StackOp : MPS_Op<"stack", Api> {
  let summary = "Joins tensors of one shape along a new axis";
  let arguments = (ins Variadic<MPS_Tensor>:$inputs, MPS_IntegerTensor:$axis);
  let results = (outs MPS_Tensor:$result);
  let shapeOperands = ["Axis"];
}

def MPS_ReverseOp : MPS_Op<"reverse", Api> {
  let summary = "Flips the listed axes, or all if the list is absent or empty";
  let arguments = (ins MPS_Tensor:$input, Optional<MPS_IntegerTensor>:$axes);
  let results = (outs MPS_Tensor:$result);
  let shapeOperands = ["Axes"];
  let members = "::mlir::FailureOr<Shape> getReversedAxes();";
}

def MPS_TileOp : MPS_Op<"tile", Name> {
  let summary = "Repeats the input multiplier[i] times along each axis i";
  let arguments = (ins MPS_Tensor:$input, MPS_IntegerTensor:$multiplier);
  let results = (outs MPS_Tensor:$result);
  let shapeOperands = ["Multiplier"];
}

def MPS_TileGradientOp : MPS_Op<"tile_gradient", Name> {
  let summary = "Adds up the copies that tile made";
  let arguments = (ins MPS_ArithmeticTensor:$input, MPS_IntegerTensor:$multiplier);
  let results = (outs MPS_ArithmeticTensor:$result);
  let shapeOperands = ["Multiplier"];
}
