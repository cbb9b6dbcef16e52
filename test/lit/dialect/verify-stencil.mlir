// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @window_rank(%arg0: tensor<8x8xf32>, %arg1: tensor<1x1x3x3xf32>) {
  // expected-error @below {{has a window over 4 axes of [8, 8]}}
  %0 = "mps.stencil"(%arg0, %arg1) : (tensor<8x8xf32>, tensor<1x1x3x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @scalar_weights(%arg0: tensor<8x8xf32>, %arg1: tensor<f32>) {
  // expected-error @below {{needs weights of rank 1 to 4}}
  %0 = "mps.stencil"(%arg0, %arg1) : (tensor<8x8xf32>, tensor<f32>) -> tensor<*xf32>
  return
}

// -----

func.func @no_offsets(%arg0: tensor<8x8xf32>, %arg1: tensor<3x3xf32>) {
  // expected-error @below {{EXPLICIT_OFFSET, but no offsets}}
  %0 = "mps.stencil"(%arg0, %arg1) <{
    padding_style = #mps.padding_style<EXPLICIT_OFFSET>
  }> : (tensor<8x8xf32>, tensor<3x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @image_rank(%arg0: tensor<2x8x8xf32>) {
  // expected-error @below {{NCHW does not fit rank 3}}
  %0 = "mps.im_to_col"(%arg0) <{kernel_sizes = dense<[2, 2]> : tensor<2xui64>}> : (tensor<2x8x8xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @columns_do_not_fit(%arg0: tensor<1x8x8xf32>) {
  %c0 = "mps.constant"() <{value = dense<[1, 2, 4, 4]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  // expected-error @below {{[1, 8, 9]}}
  %0 = "mps.col_to_im"(%arg0, %c0) <{kernel_sizes = dense<[2, 2]> : tensor<2xui64>}> : (tensor<1x8x8xf32>, tensor<4xsi32>) -> tensor<*xf32>
  return
}
