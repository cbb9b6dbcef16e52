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

// -----

func.func @bad_gather(%arg0: tensor<2x3xf32>, %arg1: tensor<3xsi32>) {
  %c2 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{cannot take 1 batch axes}}
  %0 = "mps.gather"(%arg0, %arg1, %c2) <{batch_dims = 1 : ui32}> : (tensor<2x3xf32>, tensor<3xsi32>, tensor<si32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_gather_nd(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xsi32>) {
  // expected-error @below {{has 3 coordinates}}
  %0 = "mps.gather_nd"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<2x3xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_scatter(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>, %arg2: tensor<3xsi32>) {
  %c3 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{the updates must have the shape [3, 3]}}
  %0 = "mps.scatter"(%arg0, %arg1, %arg2, %c3) <{mode = #mps.scatter_mode<set>}> : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<3xsi32>, tensor<si32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_scatter_nd(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>, %arg2: tensor<1xsi32>) {
  // expected-error @below {{the updates must have the shape [3]}}
  %0 = "mps.scatter_nd"(%arg0, %arg1, %arg2) : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<1xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_scatter_along_axis(%arg0: tensor<2x3xcomplex<f32>>, %arg1: tensor<2x3xcomplex<f32>>, %arg2: tensor<2x3xsi32>) {
  %c3 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{cannot max elements}}
  %0 = "mps.scatter_along_axis"(%arg0, %arg1, %arg2, %c3) <{mode = #mps.scatter_mode<max>}> : (tensor<2x3xcomplex<f32>>, tensor<2x3xcomplex<f32>>, tensor<2x3xsi32>, tensor<si32>) -> tensor<2x3xcomplex<f32>>
  return
}

// -----

func.func @bad_non_zero(%arg0: tensor<2x3xf32>) {
  // expected-error @below {{declares the result}}
  %0 = "mps.non_zero"(%arg0) : (tensor<2x3xf32>) -> tensor<?x3xsi32>
  return
}

// -----

func.func @bad_one_hot(%arg0: tensor<2x3xsi32>) {
  %c1 = "mps.constant"() <{value = dense<-1> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{the depth must be one number from 0 up}}
  %0 = "mps.one_hot"(%arg0, %c1) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>}> : (tensor<2x3xsi32>, tensor<si32>) -> tensor<*xf32>
  return
}
