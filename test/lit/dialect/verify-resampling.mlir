// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @size_count(%arg0: tensor<1x1x2x2xf32>) {
  %c0 = "mps.constant"() <{value = dense<[4, 4]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{needs 4 sizes, but has 2}}
  %0 = "mps.resize"(%arg0, %c0) : (tensor<1x1x2x2xf32>, tensor<2xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @from_nothing(%arg0: tensor<0xf32>) {
  %c0 = "mps.constant"() <{value = dense<[4]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{cannot resize an extent of 0 to 4}}
  %0 = "mps.resize"(%arg0, %c0) : (tensor<0xf32>, tensor<1xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @bilinear_integers(%arg0: tensor<2xsi32>) {
  %c0 = "mps.constant"() <{value = dense<[4]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{cannot interpolate 'si32'}}
  %0 = "mps.resize"(%arg0, %c0) : (tensor<2xsi32>, tensor<1xsi32>) -> tensor<*xsi32>
  return
}

// -----

func.func @scale_without_offset(%arg0: tensor<2x2xf32>, %arg1: tensor<2xf32>) {
  %c0 = "mps.constant"() <{value = dense<[4, 4]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{[4]}}
  %0 = "mps.resize"(%arg0, %c0, %arg1) : (tensor<2x2xf32>, tensor<2xsi32>, tensor<2xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @weights_layout(%arg0: tensor<1x1x4x4xf32>, %arg1: tensor<1x1x2x2xf32>) {
  // expected-error @below {{layout OIHW does not fit data of rank 4}}
  %0 = "mps.resize_gradient"(%arg0, %arg1) <{layout = #mps.tensor_data_layout<OIHW>}> : (tensor<1x1x4x4xf32>, tensor<1x1x2x2xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @other_channels(%arg0: tensor<3x4x4xf32>, %arg1: tensor<1x2x2xf32>) {
  // expected-error @below {{[1, 4, 4]}}
  %0 = "mps.resize_gradient"(%arg0, %arg1) <{layout = #mps.tensor_data_layout<CHW>}> : (tensor<3x4x4xf32>, tensor<1x2x2xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @three_coordinates(%arg0: tensor<1x1x2x2xf32>, %arg1: tensor<1x4x4x3xf32>) {
  // expected-error @below {{[1, ?, ?, 2]}}
  %0 = "mps.sample_grid"(%arg0, %arg1) : (tensor<1x1x2x2xf32>, tensor<1x4x4x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @periodic(%arg0: tensor<1x1x2x2xf32>, %arg1: tensor<1x4x4x2xf32>) {
  // expected-error @below {{cannot pad with PERIODIC}}
  %0 = "mps.sample_grid"(%arg0, %arg1) <{padding_mode = #mps.padding_mode<PERIODIC>}> : (tensor<1x1x2x2xf32>, tensor<1x4x4x2xf32>) -> tensor<*xf32>
  return
}
