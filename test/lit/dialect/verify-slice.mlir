// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @accepts_run_time_bounds(%arg0: tensor<8xf32>, %arg1: tensor<1xsi32>, %arg2: tensor<1xsi32>) {
  %0 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %1 = "mps.strided_slice"(%arg0, %arg1, %arg2, %0) : (tensor<8xf32>, tensor<1xsi32>, tensor<1xsi32>, tensor<1xsi32>) -> tensor<3xf32>
  return
}

// -----

func.func @zero_stride(%arg0: tensor<8xf32>) {
  %0 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %1 = "mps.constant"() <{value = dense<[4]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %2 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{has stride 0 on axis 0}}
  %3 = "mps.strided_slice"(%arg0, %0, %1, %2) : (tensor<8xf32>, tensor<1xsi32>, tensor<1xsi32>, tensor<1xsi32>) -> tensor<4xf32>
  return
}

// -----

func.func @more_bounds_than_axes(%arg0: tensor<8xf32>) {
  %0 = "mps.constant"() <{value = dense<[0, 0]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %1 = "mps.constant"() <{value = dense<[4, 1]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %2 = "mps.constant"() <{value = dense<[1, 1]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{has 2 strides for rank 1}}
  %3 = "mps.strided_slice"(%arg0, %0, %1, %2) : (tensor<8xf32>, tensor<2xsi32>, tensor<2xsi32>, tensor<2xsi32>) -> tensor<4xf32>
  return
}

// -----

func.func @bounds_of_unequal_length(%arg0: tensor<8x8xf32>) {
  %0 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %1 = "mps.constant"() <{value = dense<[4, 4]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %2 = "mps.constant"() <{value = dense<[1, 1]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{has 2 strides, but 1 bounds}}
  %3 = "mps.strided_slice"(%arg0, %0, %1, %2) : (tensor<8x8xf32>, tensor<1xsi32>, tensor<2xsi32>, tensor<2xsi32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @wrong_extent(%arg0: tensor<8xf32>) {
  %0 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %1 = "mps.constant"() <{value = dense<[8]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %2 = "mps.constant"() <{value = dense<[2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{declares the result 'tensor<3xf32>', but its operands give 'tensor<4xf32>'}}
  %3 = "mps.strided_slice"(%arg0, %0, %1, %2) : (tensor<8xf32>, tensor<1xsi32>, tensor<1xsi32>, tensor<1xsi32>) -> tensor<3xf32>
  return
}

// -----

func.func @shrinks_outside_the_axis(%arg0: tensor<8xf32>) {
  %0 = "mps.constant"() <{value = dense<[8]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %1 = "mps.constant"() <{value = dense<[9]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %2 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{index 8 is outside axis 0 of extent 8}}
  %3 = "mps.strided_slice"(%arg0, %0, %1, %2) <{shrink_axis_mask = 1 : ui32}> : (tensor<8xf32>, tensor<1xsi32>, tensor<1xsi32>, tensor<1xsi32>) -> tensor<f32>
  return
}

// -----

func.func @update_does_not_broadcast(%arg0: tensor<8xf32>, %arg1: tensor<1xf32>) {
  %0 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %1 = "mps.constant"() <{value = dense<[4]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %2 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{replaces a slice of shape [4] with one of shape [1]}}
  %3 = "mps.strided_slice_update"(%arg0, %arg1, %0, %1, %2) : (tensor<8xf32>, tensor<1xf32>, tensor<1xsi32>, tensor<1xsi32>, tensor<1xsi32>) -> tensor<8xf32>
  return
}

// -----

func.func @update_of_another_type(%arg0: tensor<8xf32>, %arg1: tensor<4xf16>) {
  %0 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %1 = "mps.constant"() <{value = dense<[4]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %2 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{needs one element type, but has 'f32' and 'f16'}}
  %3 = "mps.strided_slice_update"(%arg0, %arg1, %0, %1, %2) : (tensor<8xf32>, tensor<4xf16>, tensor<1xsi32>, tensor<1xsi32>, tensor<1xsi32>) -> tensor<8xf32>
  return
}

// -----

func.func @update_changes_shape(%arg0: tensor<8xf32>, %arg1: tensor<4xf32>) {
  %0 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %1 = "mps.constant"() <{value = dense<[4]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %2 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{declares the result 'tensor<4xf32>', but its operands give 'tensor<8xf32>'}}
  %3 = "mps.strided_slice_update"(%arg0, %arg1, %0, %1, %2) : (tensor<8xf32>, tensor<4xf32>, tensor<1xsi32>, tensor<1xsi32>, tensor<1xsi32>) -> tensor<4xf32>
  return
}

// -----

func.func @bad_slice(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %c2 = "mps.constant"() <{value = dense<2> : tensor<si32>}> : () -> tensor<si32>
  %c3 = "mps.constant"() <{value = dense<2> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{takes 2 elements from 2 of an extent of 3}}
  %0 = "mps.slice"(%arg0, %c1, %c2, %c3) : (tensor<2x3xf32>, tensor<si32>, tensor<si32>, tensor<si32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_dynamic_slice(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %c2 = "mps.constant"() <{value = dense<[2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{cannot squeeze a size of 2}}
  %0 = "mps.dynamic_slice"(%arg0, %c1, %c2) <{squeeze_mask = 1 : ui32}> : (tensor<2x3xf32>, tensor<1xsi32>, tensor<1xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_dynamic_slice_gradient(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[4, 3]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %c2 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %c3 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{the gradient must have the shape [1, 3]}}
  %0 = "mps.dynamic_slice_gradient"(%arg0, %c1, %c2, %c3) : (tensor<2x3xf32>, tensor<2xsi32>, tensor<1xsi32>, tensor<1xsi32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @bad_strided_slice_gradient(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[4, 3]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %c2 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %c3 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %c4 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{the gradient must have the shape [1, 3]}}
  %0 = "mps.strided_slice_gradient"(%arg0, %c1, %c2, %c3, %c4) : (tensor<2x3xf32>, tensor<2xsi32>, tensor<1xsi32>, tensor<1xsi32>, tensor<1xsi32>) -> tensor<4x3xf32>
  return
}
