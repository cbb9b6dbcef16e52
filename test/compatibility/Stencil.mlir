func.func @stencil(%x0: tensor<4xf32>, %x1: tensor<1xf32>) -> tensor<5xf32> {
  %r0 = "mps.stencil"(%x0, %x1) <{padding_style = #mps.padding_style<EXPLICIT_OFFSET>, explicit_padding = dense<[0, 1]> : tensor<2xui64>, offsets = dense<[1]> : tensor<1xsi64>}> : (tensor<4xf32>, tensor<1xf32>) -> tensor<5xf32>
  return %r0 : tensor<5xf32>
}

func.func @im_to_col(%x0: tensor<2x3x5x4xf32>) -> tensor<2x18x9xf32> {
  %r0 = "mps.im_to_col"(%x0) <{strides = dense<[1, 1]> : tensor<2xui64>, dilation_rates = dense<[1, 1]> : tensor<2xui64>, explicit_padding = dense<[[0, 0], [0, 0]]> : tensor<2x2xui64>, padding_style = #mps.padding_style<EXPLICIT>, kernel_sizes = dense<[3, 2]> : tensor<2xui64>, data_layout = #mps.tensor_data_layout<NCHW>}> : (tensor<2x3x5x4xf32>) -> tensor<2x18x9xf32>
  return %r0 : tensor<2x18x9xf32>
}

func.func @col_to_im(%x0: tensor<2x18x9xf32>) -> tensor<2x3x5x4xf32> {
  %c1 = "mps.constant"() <{value = dense<[2, 3, 5, 4]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  %r0 = "mps.col_to_im"(%x0, %c1) <{strides = dense<[1, 1]> : tensor<2xui64>, dilation_rates = dense<[1, 1]> : tensor<2xui64>, explicit_padding = dense<[[0, 0], [0, 0]]> : tensor<2x2xui64>, padding_style = #mps.padding_style<EXPLICIT>, kernel_sizes = dense<[3, 2]> : tensor<2xui64>, data_layout = #mps.tensor_data_layout<NCHW>}> : (tensor<2x18x9xf32>, tensor<4xsi32>) -> tensor<2x3x5x4xf32>
  return %r0 : tensor<2x3x5x4xf32>
}
