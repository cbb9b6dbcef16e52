// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @five_axes(%arg0: tensor<2x2x2x2x2xf32>) {
  // expected-error @below {{needs 1 to 4 window_sizes, but has 5}}
  %0 = "mps.pooling_max"(%arg0) <{
    window_sizes = dense<[1, 1, 1, 1, 1]> : tensor<5xui64>
  }> : (tensor<2x2x2x2x2xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @indices_beyond_rank(%arg0: tensor<4x4xf32>) {
  // expected-error @below {{cannot use GLOBAL_FLATTEN_3D on 2 axes}}
  %0 = "mps.pooling_max"(%arg0) <{
    window_sizes = dense<[2, 2]> : tensor<2xui64>, indices_mode = #mps.pooling_indices_mode<GLOBAL_FLATTEN_3D>
  }> : (tensor<4x4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @indices_lose_an_axis(%arg0: tensor<3x3xf32>, %arg1: tensor<3x3xsi32>) {
  %c0 = "mps.constant"() <{value = dense<[4, 4]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{has a window that LOCAL_FLATTEN_1D does not cover}}
  %0 = "mps.pooling_max_gradient"(%arg0, %arg1, %c0) <{
    window_sizes = dense<[2, 2]> : tensor<2xui64>, indices_mode = #mps.pooling_indices_mode<LOCAL_FLATTEN_1D>
  }> : (tensor<3x3xf32>, tensor<3x3xsi32>, tensor<2xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @indices_without_mode(%arg0: tensor<3x3xf32>, %arg1: tensor<3x3xsi32>) {
  %c0 = "mps.constant"() <{value = dense<[4, 4]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{needs integer indices and an indices_mode}}
  %0 = "mps.pooling_max_gradient"(%arg0, %arg1, %c0) <{window_sizes = dense<[2, 2]> : tensor<2xui64>}> : (tensor<3x3xf32>, tensor<3x3xsi32>, tensor<2xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @zero_stride(%arg0: tensor<4x4xf32>) {
  // expected-error @below {{strides must be from 1}}
  %0 = "mps.pooling_average"(%arg0) <{
    window_sizes = dense<[2, 2]> : tensor<2xui64>, strides = dense<[0, 1]> : tensor<2xui64>
  }> : (tensor<4x4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @huge_window(%arg0: tensor<65536x65536xf32>) {
  // expected-error @below {{has a window or padding of over 2147483647 cells}}
  %0 = "mps.pooling_average"(%arg0) <{
    window_sizes = dense<[65536, 65536]> : tensor<2xui64>
  }> : (tensor<65536x65536xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @gradient_shape(%arg0: tensor<2x2xf32>, %arg1: tensor<4x4xf32>) {
  // expected-error @below {{[3, 3]}}
  %0 = "mps.pooling_average_gradient"(%arg0, %arg1) <{window_sizes = dense<[2, 2]> : tensor<2xui64>}> : (tensor<2x2xf32>, tensor<4x4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @window_too_large(%arg0: tensor<1x4xf32>) {
  // expected-error @below {{has a window of 2 on a padded extent of 1}}
  %0 = "mps.pooling_l2_norm"(%arg0) <{window_sizes = dense<[2, 2]> : tensor<2xui64>}> : (tensor<1x4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @mixed_types(%arg0: tensor<3x3xf16>, %arg1: tensor<4x4xf32>) {
  // expected-error @below {{needs one element type}}
  %0 = "mps.pooling_l2_norm_gradient"(%arg0, %arg1) <{window_sizes = dense<[2, 2]> : tensor<2xui64>}> : (tensor<3x3xf16>, tensor<4x4xf32>) -> tensor<*xf32>
  return
}
