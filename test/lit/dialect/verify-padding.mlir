// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @bad_pad(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[2, 0]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %c2 = "mps.constant"() <{value = dense<[0, 0]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{cannot pad an extent of [2] by 2}}
  %0 = "mps.pad"(%arg0, %c1, %c2) <{padding_mode = #mps.padding_mode<REFLECT>}> : (tensor<2x3xf32>, tensor<2xsi32>, tensor<2xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @bad_pad_gradient(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>) {
  %c2 = "mps.constant"() <{value = dense<[0, 0]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %c3 = "mps.constant"() <{value = dense<[0, 0]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{does not take the mode PERIODIC}}
  %0 = "mps.pad_gradient"(%arg0, %arg1, %c2, %c3) <{padding_mode = #mps.padding_mode<PERIODIC>}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xsi32>, tensor<2xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_band_part(%arg0: tensor<3xf32>) {
  %c1 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %c2 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{needs rank 2 or more}}
  %0 = "mps.band_part"(%arg0, %c1, %c2) : (tensor<3xf32>, tensor<si32>, tensor<si32>) -> tensor<3xf32>
  return
}
