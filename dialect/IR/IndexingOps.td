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

def MPS_GatherOp : MPS_Op<"gather", Text> {
  let summary = "Picks whole slices along an axis; an index out of range reads 0";
  let arguments = (ins MPS_Tensor:$input, MPS_IntegerTensor:$indices,
                       MPS_IntegerTensor:$axis,
                       DefaultValuedAttr<MPS_IntAttr, "0">:$batch_dims);
  let results = (outs MPS_Tensor:$result);
  let shapeOperands = ["Axis"];
}

def MPS_GatherNDOp : MPS_Op<"gather_nd", Text> {
  let summary = "Picks slices by the coordinates in the last axis of the indices";
  let arguments = (ins MPS_Tensor:$input, MPS_IntegerTensor:$indices,
                       DefaultValuedAttr<MPS_IntAttr, "0">:$batch_dims);
  let results = (outs MPS_Tensor:$result);
}

// A scatter combines its updates into a copy of the input, in row-major order.
// One whose index is out of range is dropped.

def MPS_ScatterOp : MPS_Op<"scatter", Text> {
  let summary = "The counterpart of gather";
  let arguments = (ins MPS_ValueTensor:$input, MPS_ValueTensor:$updates,
                       MPS_IntegerTensor:$indices, MPS_IntegerTensor:$axis,
                       MPS_ScatterModeAttr:$mode);
  let results = (outs MPS_ValueTensor:$result);
  let shapeOperands = ["Axis"];
}

def MPS_ScatterNDOp : MPS_Op<"scatter_nd", Name> {
  let summary = "The counterpart of gather_nd";
  let arguments = (ins MPS_ValueTensor:$input, MPS_ValueTensor:$updates,
                       MPS_IntegerTensor:$indices,
                       DefaultValuedAttr<MPS_IntAttr, "0">:$batch_dims,
                       DefaultValuedAttr<MPS_ScatterModeAttr, "::mps::ScatterMode::add">:$mode);
  let results = (outs MPS_ValueTensor:$result);
}

def MPS_ScatterAlongAxisOp : MPS_Op<"scatter_along_axis", Api> {
  let summary = "The counterpart of gather_along_axis";
  let arguments = (ins MPS_ValueTensor:$input, MPS_ValueTensor:$updates,
                       MPS_IntegerTensor:$indices, MPS_IntegerTensor:$axis,
                       MPS_ScatterModeAttr:$mode);
  let results = (outs MPS_ValueTensor:$result);
  let shapeOperands = ["Axis"];
}

def MPS_NonZeroOp : MPS_Op<"non_zero", Api> {
  let summary = "The coordinates of the nonzero elements, in row-major order";
  let arguments = (ins MPS_ValueTensor:$input, Optional<MPS_IntegerTensor>:$count);
  let results = (outs TensorOf<[SI32]>:$result);
  let shapeOperands = ["Count"];
  let description = "The count is our addition: with it, that many rows are given.";
}

def MPS_OneHotOp : MPS_Op<"one_hot", Api, [AttrSizedOperandSegments]> {
  let summary = "Adds an axis that is on (1) at the index and off (0) elsewhere";
  let arguments = (ins MPS_IntegerTensor:$indices, MPS_IntegerTensor:$depth,
                       Optional<MPS_NativeTensor>:$on_value,
                       Optional<MPS_NativeTensor>:$off_value,
                       DefaultValuedAttr<MPS_IntAttr, "-1">:$axis,
                       OptionalAttr<TypeAttr>:$dtype);
  let results = (outs MPS_NativeTensor:$result);
  let shapeOperands = ["Depth"];
}
