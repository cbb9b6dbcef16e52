// Slices in TensorFlow's style. Bit i of a mask acts on axis i: begin_mask and
// end_mask ignore that bound, and shrink_axis_mask keeps the element at the
// start and drops the axis. Axes past the end of the bounds are taken whole.

include "dialect/IR/OpBase.td"

defvar sliceBounds = (ins MPS_IntegerTensor:$starts, MPS_IntegerTensor:$ends,
    MPS_IntegerTensor:$strides,
    DefaultValuedAttr<MPS_IntAttr, "0">:$begin_mask,
    DefaultValuedAttr<MPS_IntAttr, "0">:$end_mask,
    DefaultValuedAttr<MPS_IntAttr, "0">:$shrink_axis_mask);
defvar sliceSlots = ["begin_mask", "?", "end_mask", "shrink_axis_mask"];

def MPS_StridedSliceOp : MPS_Op<"strided_slice", File> {
  let summary = "A regular subset of the elements";
  let description = [{
    Where the result's shape is declared, the bounds may be computed at run
    time. They then only move the window, and what lies outside reads as 0.
  }];
  let arguments = !con((ins MPS_Tensor:$input), sliceBounds);
  let results = (outs MPS_Tensor:$result);
  let slots = sliceSlots;
  let shapeOperandsBody = [{
    if (getType().hasStaticShape())
      return {getStrides()};
    return {getStarts(), getEnds(), getStrides()};
  }];
}

def MPS_StridedSliceUpdateOp : MPS_Op<"strided_slice_update", File> {
  let summary = "A copy of the input with one slice replaced";
  let description = [{
    The bounds may be computed at run time. They then only move the window, and
    what falls outside is dropped.
  }];
  let arguments = !con((ins MPS_Tensor:$input, MPS_Tensor:$update), sliceBounds);
  let results = (outs MPS_Tensor:$result);
  let slots = sliceSlots;
  let shapeOperands = ["Strides"];
}
