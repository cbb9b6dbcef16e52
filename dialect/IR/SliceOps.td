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

def MPS_StridedSliceGradientOp : MPS_Op<"strided_slice_gradient", Name> {
  let summary = "Zeros of the forward shape, with the gradient in the slice";
  let arguments = !con((ins MPS_Tensor:$grad_input, MPS_IntegerTensor:$fwd_shape),
                       sliceBounds);
  let results = (outs MPS_Tensor:$result);
  let shapeOperands = ["FwdShape", "Strides"];
}

// In the ops below, a negative start counts from the end. A constant window must
// fit, and one that moves at run time behaves as in strided_slice.

def MPS_SliceOp : MPS_Op<"slice", Name> {
  let summary = "A run of elements along one axis";
  let arguments = (ins MPS_Tensor:$input, MPS_IntegerTensor:$axis,
                       MPS_IntegerTensor:$start, MPS_IntegerTensor:$length);
  let results = (outs MPS_Tensor:$result);
  let shapeOperands = ["Axis", "Length"];
}

def MPS_DynamicSliceOp : MPS_Op<"dynamic_slice", Api> {
  let summary = "A window given by its starts and sizes";
  let arguments = (ins MPS_Tensor:$input, MPS_IntegerTensor:$starts,
                       MPS_IntegerTensor:$sizes,
                       DefaultValuedAttr<MPS_IntAttr, "0">:$squeeze_mask);
  let results = (outs MPS_Tensor:$result);
  let shapeOperands = ["Sizes"];
}

def MPS_DynamicSliceGradientOp : MPS_Op<"dynamic_slice_gradient", Api> {
  let summary = "Zeros of the forward shape, with the gradient in the window";
  let arguments = (ins MPS_Tensor:$gradient, MPS_IntegerTensor:$fwd_shape,
                       MPS_IntegerTensor:$starts, MPS_IntegerTensor:$sizes,
                       DefaultValuedAttr<MPS_IntAttr, "0">:$squeeze_mask);
  let results = (outs MPS_Tensor:$result);
  let shapeOperands = ["FwdShape", "Sizes"];
}
