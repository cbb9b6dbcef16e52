// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @accepts_stride_that_does_not_divide(%arg0: tensor<1x4x8x8xf32>, %arg1: tensor<6x4x3x3xf32>) {
  %0 = "mps.conv_2d"(%arg0, %arg1) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 1 : ui64,
    strides = dense<[1, 1, 2, 2]> : tensor<4xui64>, dilation_rates = dense<1> : tensor<4xui64>, explicit_padding = dense<0> : tensor<4x2xui64>
  }> : (tensor<1x4x8x8xf32>, tensor<6x4x3x3xf32>) -> tensor<1x6x3x3xf32>
  return
}

// -----

func.func @wrong_result(%arg0: tensor<1x4x8x8xf32>, %arg1: tensor<6x4x3x3xf32>) {
  // expected-error @below {{declares the result 'tensor<1x6x8x8xf32>', but its operands give 'tensor<1x6x6x6xf32>'}}
  %0 = "mps.conv_2d"(%arg0, %arg1) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 1 : ui64,
    strides = dense<1> : tensor<4xui64>, dilation_rates = dense<1> : tensor<4xui64>, explicit_padding = dense<0> : tensor<4x2xui64>
  }> : (tensor<1x4x8x8xf32>, tensor<6x4x3x3xf32>) -> tensor<1x6x8x8xf32>
  return
}

// -----

func.func @groups_do_not_fit(%arg0: tensor<1x4x8x8xf32>, %arg1: tensor<6x4x3x3xf32>) {
  // expected-error @below {{in 2 groups do not fit the channels of [1, 4, 8, 8]}}
  %0 = "mps.conv_2d"(%arg0, %arg1) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 2 : ui64,
    strides = dense<1> : tensor<4xui64>, dilation_rates = dense<1> : tensor<4xui64>, explicit_padding = dense<0> : tensor<4x2xui64>
  }> : (tensor<1x4x8x8xf32>, tensor<6x4x3x3xf32>) -> tensor<1x6x6x6xf32>
  return
}

// -----

func.func @window_too_large(%arg0: tensor<1x4x2x8xf32>, %arg1: tensor<6x4x3x3xf32>) {
  // expected-error @below {{has a window of 3 on a padded extent of 2}}
  %0 = "mps.conv_2d"(%arg0, %arg1) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 1 : ui64,
    strides = dense<1> : tensor<4xui64>, dilation_rates = dense<1> : tensor<4xui64>, explicit_padding = dense<0> : tensor<4x2xui64>
  }> : (tensor<1x4x2x8xf32>, tensor<6x4x3x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @wrong_rank(%arg0: tensor<4x8x8xf32>, %arg1: tensor<6x4x3x3xf32>) {
  // expected-error @below {{data_layout NCHW does not fit rank 3}}
  %0 = "mps.conv_2d"(%arg0, %arg1) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 1 : ui64,
    strides = dense<1> : tensor<4xui64>, dilation_rates = dense<1> : tensor<4xui64>, explicit_padding = dense<0> : tensor<4x2xui64>
  }> : (tensor<4x8x8xf32>, tensor<6x4x3x3xf32>) -> tensor<1x6x6x6xf32>
  return
}

// -----

func.func @weights_layout_for_data(%arg0: tensor<1x4x8x8xf32>, %arg1: tensor<6x4x3x3xf32>) {
  // expected-error @below {{data_layout cannot be OIHW}}
  %0 = "mps.conv_2d"(%arg0, %arg1) <{
    data_layout = #mps.tensor_data_layout<OIHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 1 : ui64,
    strides = dense<1> : tensor<4xui64>, dilation_rates = dense<1> : tensor<4xui64>, explicit_padding = dense<0> : tensor<4x2xui64>
  }> : (tensor<1x4x8x8xf32>, tensor<6x4x3x3xf32>) -> tensor<1x6x6x6xf32>
  return
}

// -----

func.func @too_few_strides(%arg0: tensor<1x4x8x8xf32>, %arg1: tensor<6x4x3x3xf32>) {
  // expected-error @below {{strides needs 4 values, but has 2}}
  %0 = "mps.conv_2d"(%arg0, %arg1) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 1 : ui64,
    strides = dense<1> : tensor<2xui64>, dilation_rates = dense<1> : tensor<4xui64>, explicit_padding = dense<0> : tensor<4x2xui64>
  }> : (tensor<1x4x8x8xf32>, tensor<6x4x3x3xf32>) -> tensor<1x6x6x6xf32>
  return
}

// -----

func.func @zero_dilation(%arg0: tensor<1x4x8x8xf32>, %arg1: tensor<6x4x3x3xf32>) {
  // expected-error @below {{dilation_rates must be from 1}}
  %0 = "mps.conv_2d"(%arg0, %arg1) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 1 : ui64,
    strides = dense<1> : tensor<4xui64>, dilation_rates = dense<[1, 1, 0, 1]> : tensor<4xui64>, explicit_padding = dense<0> : tensor<4x2xui64>
  }> : (tensor<1x4x8x8xf32>, tensor<6x4x3x3xf32>) -> tensor<1x6x6x6xf32>
  return
}

// -----

func.func @strides_the_channels(%arg0: tensor<1x4x8x8xf32>, %arg1: tensor<6x4x3x3xf32>) {
  // expected-error @below {{strides, dilates or pads the batch or channels}}
  %0 = "mps.conv_2d"(%arg0, %arg1) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 1 : ui64,
    strides = dense<[1, 2, 1, 1]> : tensor<4xui64>, dilation_rates = dense<1> : tensor<4xui64>, explicit_padding = dense<0> : tensor<4x2xui64>
  }> : (tensor<1x4x8x8xf32>, tensor<6x4x3x3xf32>) -> tensor<1x6x6x6xf32>
  return
}

// -----

func.func @gradient_of_another_shape(%arg0: tensor<1x6x6x6xf32>, %arg1: tensor<6x4x3x3xf32>) {
  %0 = "mps.constant"() <{value = dense<[1, 4, 9, 8]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  // expected-error @below {{convolving [1, 4, 9, 8] gives [1, 6, 7, 6], not [1, 6, 6, 6]}}
  %1 = "mps.conv_2d_data_gradient"(%arg0, %arg1, %0) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 1 : ui64,
    strides = dense<1> : tensor<4xui64>, dilation_rates = dense<1> : tensor<4xui64>, explicit_padding = dense<0> : tensor<4x2xui64>
  }> : (tensor<1x6x6x6xf32>, tensor<6x4x3x3xf32>, tensor<4xsi32>) -> tensor<1x4x9x8xf32>
  return
}

// -----

func.func @gradient_with_negative_padding(%arg0: tensor<1x6x6x6xf32>, %arg1: tensor<6x4x3x3xf32>) {
  %0 = "mps.constant"() <{value = dense<[1, 4, 8, 8]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  // expected-error @below {{explicit_padding must be from 0}}
  %1 = "mps.conv_2d_data_gradient"(%arg0, %arg1, %0) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 1 : ui64,
    strides = dense<1> : tensor<4xui64>, dilation_rates = dense<1> : tensor<4xui64>, explicit_padding = dense<[[0, 0], [0, 0], [0, 0], [1, -1]]> : tensor<4x2xsi64>
  }> : (tensor<1x6x6x6xf32>, tensor<6x4x3x3xf32>, tensor<4xsi32>) -> tensor<1x4x8x8xf32>
  return
}

// -----

func.func @gradient_mixes_types(%arg0: tensor<1x6x6x6xf32>, %arg1: tensor<6x4x3x3xf16>) {
  %0 = "mps.constant"() <{value = dense<[1, 4, 8, 8]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  // expected-error @below {{needs one element type}}
  %1 = "mps.conv_2d_data_gradient"(%arg0, %arg1, %0) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 1 : ui64,
    strides = dense<1> : tensor<4xui64>, dilation_rates = dense<1> : tensor<4xui64>, explicit_padding = dense<0> : tensor<4x2xui64>
  }> : (tensor<1x6x6x6xf32>, tensor<6x4x3x3xf16>, tensor<4xsi32>) -> tensor<1x4x8x8xf32>
  return
}

// -----

func.func @depthwise_rank_too_low(%arg0: tensor<4x4x4xf32>, %arg1: tensor<4x1x1x1xf32>) {
  // expected-error @below {{needs an input of rank 4 or more}}
  %0 = "mps.depthwise_conv_3d"(%arg0, %arg1) <{
    strides = dense<1> : tensor<3xui64>, dilation_rates = dense<1> : tensor<3xui64>, explicit_padding = dense<0> : tensor<3x2xui64>
  }> : (tensor<4x4x4xf32>, tensor<4x1x1x1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @depthwise_filter_count(%arg0: tensor<4x5x5x5xf32>, %arg1: tensor<3x1x1x1xf32>) {
  // expected-error @below {{has 3 filters for 4 channels}}
  %0 = "mps.depthwise_conv_3d"(%arg0, %arg1) <{
    strides = dense<1> : tensor<3xui64>, dilation_rates = dense<1> : tensor<3xui64>, explicit_padding = dense<0> : tensor<3x2xui64>
  }> : (tensor<4x5x5x5xf32>, tensor<3x1x1x1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @depthwise_channels_in_the_batch(%arg0: tensor<2x4x5x5x5xf32>, %arg1: tensor<2x1x1x1xf32>) {
  // expected-error @below {{channel_axis must be among the last four axes}}
  %0 = "mps.depthwise_conv_3d"(%arg0, %arg1) <{
    strides = dense<1> : tensor<3xui64>, dilation_rates = dense<1> : tensor<3xui64>, explicit_padding = dense<0> : tensor<3x2xui64>,
    channel_axis = 0 : si32
  }> : (tensor<2x4x5x5x5xf32>, tensor<2x1x1x1xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @weights_do_not_give_gradient(%arg0: tensor<1x6x7x7xf32>, %arg1: tensor<1x4x8x8xf32>) {
  %c0 = "mps.constant"() <{value = dense<[6, 4, 3, 3]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  // expected-error @below {{convolving [1, 4, 8, 8] gives [1, 6, 6, 6], not [1, 6, 7, 7]}}
  %0 = "mps.conv_2d_weights_gradient"(%arg0, %arg1, %c0) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>
  }> : (tensor<1x6x7x7xf32>, tensor<1x4x8x8xf32>, tensor<4xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @hard_case_negative_padding(%arg0: tensor<1x4x1x3xf32>, %arg1: tensor<4x1x1x3xf32>) {
  %c0 = "mps.constant"() <{value = dense<[1, 4, 1, 8]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  // expected-error @below {{explicit_padding must be from 0 to 2147483647}}
  %0 = "mps.conv_transpose_2d"(%arg0, %arg1, %c0) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 4 : ui64,
    strides = dense<[1, 1, 1, 2]> : tensor<4xui64>, explicit_padding = dense<[0, 0, 0, 0, 0, 0, 0, -1]> : tensor<8xsi64>
  }> : (tensor<1x4x1x3xf32>, tensor<4x1x1x3xf32>, tensor<4xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @shape_is_not_the_output(%arg0: tensor<1x4x8x8xf32>, %arg1: tensor<6x4x3x3xf32>) {
  %c0 = "mps.constant"() <{value = dense<[1, 6, 6]> : tensor<3xsi32>}> : () -> tensor<3xsi32>
  // expected-error @below {{gives [1, 6, 6, 6], not [1, 6, 6]}}
  %0 = "mps.conv_transpose_2d_data_gradient"(%arg0, %arg1, %c0) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>
  }> : (tensor<1x4x8x8xf32>, tensor<6x4x3x3xf32>, tensor<3xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @mixed_gradient_types(%arg0: tensor<1x4x8x8xf16>, %arg1: tensor<1x6x6x6xf32>) {
  %c0 = "mps.constant"() <{value = dense<[6, 4, 3, 3]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  // expected-error @below {{needs one element type}}
  %0 = "mps.conv_transpose_2d_weights_gradient"(%arg0, %arg1, %c0) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>
  }> : (tensor<1x4x8x8xf16>, tensor<1x6x6x6xf32>, tensor<4xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @flat_layout_in_3d(%arg0: tensor<1x4x8x8x8xf32>, %arg1: tensor<6x4x3x3x3xf32>) {
  // expected-error @below {{data_layout cannot be NCHW}}
  %0 = "mps.conv_3d"(%arg0, %arg1) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIDHW>
  }> : (tensor<1x4x8x8x8xf32>, tensor<6x4x3x3x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @negative_extent_in_3d(%arg0: tensor<1x6x6x6x6xf32>, %arg1: tensor<6x4x3x3x3xf32>) {
  %c0 = "mps.constant"() <{value = dense<[1, 4, 8, 8, -8]> : tensor<5xsi32>}> : () -> tensor<5xsi32>
  // expected-error @below {{has a negative extent}}
  %0 = "mps.conv_3d_data_gradient"(%arg0, %arg1, %c0) <{
    data_layout = #mps.tensor_data_layout<NCDHW>, weights_layout = #mps.tensor_data_layout<OIDHW>
  }> : (tensor<1x6x6x6x6xf32>, tensor<6x4x3x3x3xf32>, tensor<5xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @too_many_window_cells(%arg0: tensor<1x1x1001x1001x1001xf32>, %arg1: tensor<1x1x2000x2000x2000xf32>) {
  %c0 = "mps.constant"() <{value = dense<[1, 1, 1000, 1000, 1000]> : tensor<5xsi32>}> : () -> tensor<5xsi32>
  // expected-error @below {{exceeds the limit of 2^48 cells}}
  %0 = "mps.conv_3d_weights_gradient"(%arg0, %arg1, %c0) <{
    data_layout = #mps.tensor_data_layout<NCDHW>, weights_layout = #mps.tensor_data_layout<OIDHW>
  }> : (tensor<1x1x1001x1001x1001xf32>, tensor<1x1x2000x2000x2000xf32>, tensor<5xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @depthwise_2d_channels(%arg0: tensor<1x4x8x8xf32>, %arg1: tensor<4x1x3x3xf32>) {
  // expected-error @below {{has weights for 1 channels, but an input with 4}}
  %0 = "mps.depthwise_conv_2d"(%arg0, %arg1) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>
  }> : (tensor<1x4x8x8xf32>, tensor<4x1x3x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @depthwise_2d_multiplier(%arg0: tensor<1x4x6x6xf32>, %arg1: tensor<2x4x3x3xf32>) {
  %c0 = "mps.constant"() <{value = dense<[1, 4, 8, 8]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  // expected-error @below {{gives [1, 8, 6, 6], not [1, 4, 6, 6]}}
  %0 = "mps.depthwise_conv_2d_data_gradient"(%arg0, %arg1, %c0) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>
  }> : (tensor<1x4x6x6xf32>, tensor<2x4x3x3xf32>, tensor<4xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @depthwise_2d_empty_window(%arg0: tensor<1x4x6x6xf32>, %arg1: tensor<1x4x8x8xf32>) {
  %c0 = "mps.constant"() <{value = dense<[1, 4, 0, 3]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  // expected-error @below {{has a window of extent 0}}
  %0 = "mps.depthwise_conv_2d_weights_gradient"(%arg0, %arg1, %c0) <{
    data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>
  }> : (tensor<1x4x6x6xf32>, tensor<1x4x8x8xf32>, tensor<4xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @hard_case_negative_depthwise_padding(%arg0: tensor<4x1x1x3xf32>, %arg1: tensor<4x1x1x3xf32>) {
  %c0 = "mps.constant"() <{value = dense<[4, 1, 1, 8]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  // expected-error @below {{explicit_padding must be from 0 to 2147483647}}
  %0 = "mps.depthwise_conv_3d_data_gradient"(%arg0, %arg1, %c0) <{
    strides = dense<[1, 1, 2]> : tensor<3xui64>, explicit_padding = dense<[0, 0, 0, 0, 0, -1]> : tensor<6xsi64>
  }> : (tensor<4x1x1x3xf32>, tensor<4x1x1x3xf32>, tensor<4xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @depthwise_3d_weights_rank(%arg0: tensor<4x1x1x3xf32>, %arg1: tensor<4x1x1x5xf32>) {
  %c0 = "mps.constant"() <{value = dense<[4, 1, 3]> : tensor<3xsi32>}> : () -> tensor<3xsi32>
  // expected-error @below {{weights of rank 4}}
  %0 = "mps.depthwise_conv_3d_weights_gradient"(%arg0, %arg1, %c0) : (tensor<4x1x1x3xf32>, tensor<4x1x1x5xf32>, tensor<3xsi32>) -> tensor<*xf32>
  return
}
