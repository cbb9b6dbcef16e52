// Sorting. It is stable, -0 equals +0, and NaN is above every number.

include "dialect/IR/OpBase.td"

def MPS_SortOp : MPS_Op<"sort", Name> {
  let summary = "The values in order along an axis, and where each came from";
  let arguments = (ins MPS_NativeTensor:$input, MPS_IntegerTensor:$axis,
                       MPS_FlagAttr:$descending);
  let results = (outs MPS_NativeTensor:$values, TensorOf<[SI32]>:$indices);
  let shapeOperands = ["Axis"];
}

def MPS_ArgSortOp : MPS_Op<"arg_sort", Api> {
  let summary = "The positions that put the values in order";
  let arguments = (ins MPS_NativeTensor:$input, MPS_IntegerTensor:$axis,
                       MPS_FlagAttr:$descending);
  let results = (outs TensorOf<[SI32]>:$result);
  let shapeOperands = ["Axis"];
}

def MPS_TopKOp : MPS_Op<"top_k", Api> {
  let summary = "The k largest values along an axis, by default the last";
  let arguments = (ins MPS_NativeTensor:$input, Optional<MPS_IntegerTensor>:$axis,
                       MPS_IntegerTensor:$k);
  let results = (outs MPS_NativeTensor:$values, TensorOf<[SI32]>:$indices);
  let shapeOperands = ["Axis", "K"];
}

def MPS_BottomKOp : MPS_Op<"bottom_k", Api> {
  let summary = "The k smallest values along an axis, by default the last";
  let arguments = (ins MPS_NativeTensor:$input, Optional<MPS_IntegerTensor>:$axis,
                       MPS_IntegerTensor:$k);
  let results = (outs MPS_NativeTensor:$values, TensorOf<[SI32]>:$indices);
  let shapeOperands = ["Axis", "K"];
}

def MPS_TopKGradientOp : MPS_Op<"top_k_gradient", Api> {
  let summary = "The gradient where top_k chose, else 0";
  let arguments = (ins MPS_NativeTensor:$gradient, MPS_NativeTensor:$input,
                       Optional<MPS_IntegerTensor>:$axis,
                       MPS_IntegerTensor:$k);
  let results = (outs MPS_NativeTensor:$result);
  let shapeOperands = ["Axis", "K"];
}

def MPS_BottomKGradientOp : MPS_Op<"bottom_k_gradient", Api> {
  let summary = "The gradient where bottom_k chose, else 0";
  let arguments = (ins MPS_NativeTensor:$gradient, MPS_NativeTensor:$input,
                       Optional<MPS_IntegerTensor>:$axis,
                       MPS_IntegerTensor:$k);
  let results = (outs MPS_NativeTensor:$result);
  let shapeOperands = ["Axis", "K"];
}
