// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @bad_quantize(%arg0: tensor<2x3xf32>, %arg1: tensor<2xf32>) {
  // expected-error @below {{cannot spread [2] over [2, 3]}}
  %0 = "mps.quantize"(%arg0, %arg1) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>}> : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xsi8>
  return
}

// -----

func.func @bad_dequantize(%arg0: tensor<2x3xsi4>, %arg1: tensor<2x2xf32>) {
  // expected-error @below {{cannot spread}}
  %0 = "mps.dequantize"(%arg0, %arg1) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>}> : (tensor<2x3xsi4>, tensor<2x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_dequantize_lut(%arg0: tensor<2x3xui4>, %arg1: tensor<1x1x16x2xf32>) {
  // expected-error @below {{needs an axis}}
  %0 = "mps.dequantize_lut"(%arg0, %arg1) : (tensor<2x3xui4>, tensor<1x1x16x2xf32>) -> tensor<2x3xf32>
  return
}
