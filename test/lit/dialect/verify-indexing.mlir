// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @accepts_any_count_on_the_axis(%arg0: tensor<2x3xi1>, %arg1: tensor<2x9xui8>) {
  %0 = "mps.constant"() <{value = dense<-1> : tensor<si32>}> : () -> tensor<si32>
  %1 = "mps.gather_along_axis"(%arg0, %arg1, %0) : (tensor<2x3xi1>, tensor<2x9xui8>, tensor<si32>) -> tensor<2x9xi1>
  return
}

// -----

func.func @indices_differ_off_the_axis(%arg0: tensor<2x3xf32>, %arg1: tensor<1x3xsi32>) {
  %0 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{indices [1, 3] must match the data [2, 3] off axis 1}}
  %1 = "mps.gather_along_axis"(%arg0, %arg1, %0) : (tensor<2x3xf32>, tensor<1x3xsi32>, tensor<si32>) -> tensor<1x3xf32>
  return
}

// -----

func.func @indices_of_another_rank(%arg0: tensor<2x3xf32>, %arg1: tensor<2xsi32>) {
  %0 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{indices [2] must match the data [2, 3] off axis 0}}
  %1 = "mps.gather_along_axis"(%arg0, %arg1, %0) : (tensor<2x3xf32>, tensor<2xsi32>, tensor<si32>) -> tensor<2xf32>
  return
}

// -----

func.func @float_indices(%arg0: tensor<3xf32>, %arg1: tensor<3xf32>) {
  %0 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{operand #1 must be tensor of signed or unsigned}}
  %1 = "mps.gather_along_axis"(%arg0, %arg1, %0) : (tensor<3xf32>, tensor<3xf32>, tensor<si32>) -> tensor<3xf32>
  return
}

// -----

func.func @axis_out_of_range(%arg0: tensor<3xf32>, %arg1: tensor<3xsi32>) {
  %0 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{axis 1 is out of range for rank 1}}
  %1 = "mps.gather_along_axis"(%arg0, %arg1, %0) : (tensor<3xf32>, tensor<3xsi32>, tensor<si32>) -> tensor<3xf32>
  return
}
