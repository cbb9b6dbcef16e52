func.func @conv_2d(%x0: tensor<2x3x7x9xf32>, %x1: tensor<5x3x3x2xf32>) -> tensor<2x5x5x8xf32> {
  %r0 = "mps.conv_2d"(%x0, %x1) <{strides = dense<[1, 1, 1, 1]> : tensor<4xui64>, dilation_rates = dense<[1, 1, 1, 1]> : tensor<4xui64>, explicit_padding = dense<[[0, 0], [0, 0], [0, 0], [0, 0]]> : tensor<4x2xui64>, padding_style = #mps.padding_style<EXPLICIT>, data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 1 : ui32}> : (tensor<2x3x7x9xf32>, tensor<5x3x3x2xf32>) -> tensor<2x5x5x8xf32>
  return %r0 : tensor<2x5x5x8xf32>
}

func.func @conv_2d_data_gradient(%x0: tensor<2x5x5x8xf32>, %x1: tensor<5x3x3x2xf32>) -> tensor<2x3x7x9xf32> {
  %c2 = "mps.constant"() <{value = dense<[2, 3, 7, 9]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  %r0 = "mps.conv_2d_data_gradient"(%x0, %x1, %c2) <{strides = dense<[1, 1, 1, 1]> : tensor<4xui64>, dilation_rates = dense<[1, 1, 1, 1]> : tensor<4xui64>, explicit_padding = dense<[[0, 0], [0, 0], [0, 0], [0, 0]]> : tensor<4x2xui64>, padding_style = #mps.padding_style<EXPLICIT>, data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 1 : ui32}> : (tensor<2x5x5x8xf32>, tensor<5x3x3x2xf32>, tensor<4xsi32>) -> tensor<2x3x7x9xf32>
  return %r0 : tensor<2x3x7x9xf32>
}

func.func @conv_2d_weights_gradient(%x0: tensor<2x5x5x8xf32>, %x1: tensor<2x3x7x9xf32>) -> tensor<5x3x3x2xf32> {
  %c2 = "mps.constant"() <{value = dense<[5, 3, 3, 2]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  %r0 = "mps.conv_2d_weights_gradient"(%x0, %x1, %c2) <{strides = dense<[1, 1, 1, 1]> : tensor<4xui64>, dilation_rates = dense<[1, 1, 1, 1]> : tensor<4xui64>, explicit_padding = dense<[[0, 0], [0, 0], [0, 0], [0, 0]]> : tensor<4x2xui64>, padding_style = #mps.padding_style<EXPLICIT>, data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 1 : ui32}> : (tensor<2x5x5x8xf32>, tensor<2x3x7x9xf32>, tensor<4xsi32>) -> tensor<5x3x3x2xf32>
  return %r0 : tensor<5x3x3x2xf32>
}

func.func @conv_transpose_2d(%x0: tensor<2x9x3x3xf32>, %x1: tensor<9x2x3x3xf32>) -> tensor<2x6x5x5xf32> {
  %c2 = "mps.constant"() <{value = dense<[2, 6, 5, 5]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  %r0 = "mps.conv_transpose_2d"(%x0, %x1, %c2) <{strides = dense<[1, 1, 1, 1]> : tensor<4xui64>, dilation_rates = dense<[1, 1, 1, 1]> : tensor<4xui64>, explicit_padding = dense<[[0, 0], [0, 0], [0, 0], [0, 0]]> : tensor<4x2xui64>, padding_style = #mps.padding_style<EXPLICIT>, data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 3 : ui32}> : (tensor<2x9x3x3xf32>, tensor<9x2x3x3xf32>, tensor<4xsi32>) -> tensor<2x6x5x5xf32>
  return %r0 : tensor<2x6x5x5xf32>
}

func.func @conv_transpose_2d_data_gradient(%x0: tensor<2x6x5x5xf32>, %x1: tensor<9x2x3x3xf32>) -> tensor<2x9x3x3xf32> {
  %c2 = "mps.constant"() <{value = dense<[2, 9, 3, 3]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  %r0 = "mps.conv_transpose_2d_data_gradient"(%x0, %x1, %c2) <{strides = dense<[1, 1, 1, 1]> : tensor<4xui64>, dilation_rates = dense<[1, 1, 1, 1]> : tensor<4xui64>, explicit_padding = dense<[[0, 0], [0, 0], [0, 0], [0, 0]]> : tensor<4x2xui64>, padding_style = #mps.padding_style<EXPLICIT>, data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 3 : ui32}> : (tensor<2x6x5x5xf32>, tensor<9x2x3x3xf32>, tensor<4xsi32>) -> tensor<2x9x3x3xf32>
  return %r0 : tensor<2x9x3x3xf32>
}

func.func @conv_transpose_2d_weights_gradient(%x0: tensor<2x6x5x5xf32>, %x1: tensor<2x9x3x3xf32>) -> tensor<9x2x3x3xf32> {
  %c2 = "mps.constant"() <{value = dense<[9, 2, 3, 3]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  %r0 = "mps.conv_transpose_2d_weights_gradient"(%x0, %x1, %c2) <{strides = dense<[1, 1, 1, 1]> : tensor<4xui64>, dilation_rates = dense<[1, 1, 1, 1]> : tensor<4xui64>, explicit_padding = dense<[[0, 0], [0, 0], [0, 0], [0, 0]]> : tensor<4x2xui64>, padding_style = #mps.padding_style<EXPLICIT>, data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>, groups = 3 : ui32}> : (tensor<2x6x5x5xf32>, tensor<2x9x3x3xf32>, tensor<4xsi32>) -> tensor<9x2x3x3xf32>
  return %r0 : tensor<9x2x3x3xf32>
}

func.func @conv_3d(%x0: tensor<2x4x4x5x7xf32>, %x1: tensor<2x3x2x4x6xf32>) -> tensor<2x6x4x3x4xf32> {
  %r0 = "mps.conv_3d"(%x0, %x1) <{strides = dense<[1, 1, 1, 2, 2]> : tensor<5xui64>, dilation_rates = dense<[1, 1, 1, 1, 1]> : tensor<5xui64>, explicit_padding = dense<[[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]]> : tensor<5x2xui64>, padding_style = #mps.padding_style<TF_SAME>, data_layout = #mps.tensor_data_layout<NCDHW>, weights_layout = #mps.tensor_data_layout<DHWIO>, groups = 1 : ui32}> : (tensor<2x4x4x5x7xf32>, tensor<2x3x2x4x6xf32>) -> tensor<2x6x4x3x4xf32>
  return %r0 : tensor<2x6x4x3x4xf32>
}

func.func @conv_3d_data_gradient(%x0: tensor<2x6x3x3x6xf32>, %x1: tensor<6x4x2x3x2xf32>) -> tensor<2x4x4x5x7xf32> {
  %c2 = "mps.constant"() <{value = dense<[2, 4, 4, 5, 7]> : tensor<5xsi32>}> : () -> tensor<5xsi32>
  %r0 = "mps.conv_3d_data_gradient"(%x0, %x1, %c2) <{strides = dense<[1, 1, 1, 1, 1]> : tensor<5xui64>, dilation_rates = dense<[1, 1, 1, 1, 1]> : tensor<5xui64>, explicit_padding = dense<[[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]]> : tensor<5x2xui64>, padding_style = #mps.padding_style<EXPLICIT>, data_layout = #mps.tensor_data_layout<NCDHW>, weights_layout = #mps.tensor_data_layout<OIDHW>, groups = 1 : ui32}> : (tensor<2x6x3x3x6xf32>, tensor<6x4x2x3x2xf32>, tensor<5xsi32>) -> tensor<2x4x4x5x7xf32>
  return %r0 : tensor<2x4x4x5x7xf32>
}

func.func @conv_3d_weights_gradient(%x0: tensor<2x6x4x3x4xf32>, %x1: tensor<2x4x4x5x7xf32>) -> tensor<2x3x2x4x6xf32> {
  %c2 = "mps.constant"() <{value = dense<[2, 3, 2, 4, 6]> : tensor<5xsi32>}> : () -> tensor<5xsi32>
  %r0 = "mps.conv_3d_weights_gradient"(%x0, %x1, %c2) <{strides = dense<[1, 1, 1, 2, 2]> : tensor<5xui64>, dilation_rates = dense<[1, 1, 1, 1, 1]> : tensor<5xui64>, explicit_padding = dense<[[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]]> : tensor<5x2xui64>, padding_style = #mps.padding_style<TF_SAME>, data_layout = #mps.tensor_data_layout<NCDHW>, weights_layout = #mps.tensor_data_layout<DHWIO>, groups = 1 : ui32}> : (tensor<2x6x4x3x4xf32>, tensor<2x4x4x5x7xf32>, tensor<5xsi32>) -> tensor<2x3x2x4x6xf32>
  return %r0 : tensor<2x3x2x4x6xf32>
}

func.func @depthwise_conv_2d(%x0: tensor<2x2x7x9xf32>, %x1: tensor<5x2x3x2xf32>) -> tensor<2x10x4x3xf32> {
  %r0 = "mps.depthwise_conv_2d"(%x0, %x1) <{strides = dense<[1, 1, 2, 3]> : tensor<4xui64>, dilation_rates = dense<[1, 1, 1, 1]> : tensor<4xui64>, explicit_padding = dense<[[0, 0], [0, 0], [0, 0], [0, 0]]> : tensor<4x2xui64>, padding_style = #mps.padding_style<TF_SAME>, data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>}> : (tensor<2x2x7x9xf32>, tensor<5x2x3x2xf32>) -> tensor<2x10x4x3xf32>
  return %r0 : tensor<2x10x4x3xf32>
}

func.func @depthwise_conv_2d_data_gradient(%x0: tensor<2x3x10x6xf32>, %x1: tensor<3x2x3x2xf32>) -> tensor<2x7x9x3xf32> {
  %c2 = "mps.constant"() <{value = dense<[2, 7, 9, 3]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  %r0 = "mps.depthwise_conv_2d_data_gradient"(%x0, %x1, %c2) <{strides = dense<[1, 2, 1, 1]> : tensor<4xui64>, dilation_rates = dense<[1, 1, 2, 1]> : tensor<4xui64>, explicit_padding = dense<[[0, 0], [1, 0], [2, 1], [0, 0]]> : tensor<4x2xui64>, padding_style = #mps.padding_style<EXPLICIT>, data_layout = #mps.tensor_data_layout<NHWC>, weights_layout = #mps.tensor_data_layout<HWIO>}> : (tensor<2x3x10x6xf32>, tensor<3x2x3x2xf32>, tensor<4xsi32>) -> tensor<2x7x9x3xf32>
  return %r0 : tensor<2x7x9x3xf32>
}

func.func @depthwise_conv_2d_weights_gradient(%x0: tensor<2x10x4x3xf32>, %x1: tensor<2x2x7x9xf32>) -> tensor<5x2x3x2xf32> {
  %c2 = "mps.constant"() <{value = dense<[5, 2, 3, 2]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  %r0 = "mps.depthwise_conv_2d_weights_gradient"(%x0, %x1, %c2) <{strides = dense<[1, 1, 2, 3]> : tensor<4xui64>, dilation_rates = dense<[1, 1, 1, 1]> : tensor<4xui64>, explicit_padding = dense<[[0, 0], [0, 0], [0, 0], [0, 0]]> : tensor<4x2xui64>, padding_style = #mps.padding_style<TF_SAME>, data_layout = #mps.tensor_data_layout<NCHW>, weights_layout = #mps.tensor_data_layout<OIHW>}> : (tensor<2x10x4x3xf32>, tensor<2x2x7x9xf32>, tensor<4xsi32>) -> tensor<5x2x3x2xf32>
  return %r0 : tensor<5x2x3x2xf32>
}

func.func @depthwise_conv_3d(%x0: tensor<3x4x5x7xf32>, %x1: tensor<3x2x3x2xf32>) -> tensor<3x3x3x6xf32> {
  %r0 = "mps.depthwise_conv_3d"(%x0, %x1) <{strides = dense<[1, 1, 1]> : tensor<3xui64>, dilation_rates = dense<[1, 1, 1]> : tensor<3xui64>, explicit_padding = dense<[[0, 0], [0, 0], [0, 0]]> : tensor<3x2xui64>, padding_style = #mps.padding_style<EXPLICIT>}> : (tensor<3x4x5x7xf32>, tensor<3x2x3x2xf32>) -> tensor<3x3x3x6xf32>
  return %r0 : tensor<3x3x3x6xf32>
}

func.func @depthwise_conv_3d_data_gradient(%x0: tensor<3x3x3x6xf32>, %x1: tensor<3x2x3x2xf32>) -> tensor<3x4x5x7xf32> {
  %c2 = "mps.constant"() <{value = dense<[3, 4, 5, 7]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  %r0 = "mps.depthwise_conv_3d_data_gradient"(%x0, %x1, %c2) <{strides = dense<[1, 1, 1]> : tensor<3xui64>, dilation_rates = dense<[1, 1, 1]> : tensor<3xui64>, explicit_padding = dense<[[0, 0], [0, 0], [0, 0]]> : tensor<3x2xui64>, padding_style = #mps.padding_style<EXPLICIT>}> : (tensor<3x3x3x6xf32>, tensor<3x2x3x2xf32>, tensor<4xsi32>) -> tensor<3x4x5x7xf32>
  return %r0 : tensor<3x4x5x7xf32>
}

func.func @depthwise_conv_3d_weights_gradient(%x0: tensor<3x3x3x6xf32>, %x1: tensor<3x4x5x7xf32>) -> tensor<3x2x3x2xf32> {
  %c2 = "mps.constant"() <{value = dense<[3, 2, 3, 2]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  %r0 = "mps.depthwise_conv_3d_weights_gradient"(%x0, %x1, %c2) <{strides = dense<[1, 1, 1]> : tensor<3xui64>, dilation_rates = dense<[1, 1, 1]> : tensor<3xui64>, explicit_padding = dense<[[0, 0], [0, 0], [0, 0]]> : tensor<3x2xui64>, padding_style = #mps.padding_style<EXPLICIT>}> : (tensor<3x3x3x6xf32>, tensor<3x4x5x7xf32>, tensor<4xsi32>) -> tensor<3x2x3x2xf32>
  return %r0 : tensor<3x2x3x2xf32>
}
