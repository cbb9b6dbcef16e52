func.func @pooling_max(%x0: tensor<1x2x6x7xf32>) -> tensor<1x2x4x3xf32> {
  %r0 = "mps.pooling_max"(%x0) <{window_sizes = dense<[3, 3]> : tensor<2xui64>, ceil_mode = true, strides = dense<[2, 3]> : tensor<2xui64>, dilation_rates = dense<[1, 1]> : tensor<2xui64>, explicit_padding = dense<[[1, 1], [0, 1]]> : tensor<2x2xui64>, padding_style = #mps.padding_style<EXPLICIT>}> : (tensor<1x2x6x7xf32>) -> tensor<1x2x4x3xf32>
  return %r0 : tensor<1x2x4x3xf32>
}

func.func @pooling_max_gradient(%x0: tensor<2x2x4x3xf32>, %x1: tensor<2x2x4x3xsi32>) -> tensor<2x2x6x7xf32> {
  %c2 = "mps.constant"() <{value = dense<[2, 2, 6, 7]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  %r0 = "mps.pooling_max_gradient"(%x0, %x1, %c2) <{window_sizes = dense<[3, 3]> : tensor<2xui64>, ceil_mode = true, strides = dense<[2, 3]> : tensor<2xui64>, dilation_rates = dense<[1, 1]> : tensor<2xui64>, explicit_padding = dense<[[1, 1], [0, 1]]> : tensor<2x2xui64>, padding_style = #mps.padding_style<EXPLICIT>, indices_mode = #mps.pooling_indices_mode<GLOBAL_FLATTEN_3D>}> : (tensor<2x2x4x3xf32>, tensor<2x2x4x3xsi32>, tensor<4xsi32>) -> tensor<2x2x6x7xf32>
  return %r0 : tensor<2x2x6x7xf32>
}

func.func @pooling_average(%x0: tensor<1x1x4x6xf32>) -> tensor<1x1x3x4xf32> {
  %r0 = "mps.pooling_average"(%x0) <{window_sizes = dense<[1, 1]> : tensor<2xui64>, ceil_mode = true, strides = dense<[2, 2]> : tensor<2xui64>, dilation_rates = dense<[1, 1]> : tensor<2xui64>, explicit_padding = dense<[[0, 0], [0, 0]]> : tensor<2x2xui64>, padding_style = #mps.padding_style<EXPLICIT>}> : (tensor<1x1x4x6xf32>) -> tensor<1x1x3x4xf32>
  return %r0 : tensor<1x1x3x4xf32>
}

func.func @pooling_average_gradient(%x0: tensor<1x2x4x3xf32>, %x1: tensor<1x2x6x7xf32>) -> tensor<1x2x6x7xf32> {
  %r0 = "mps.pooling_average_gradient"(%x0, %x1) <{window_sizes = dense<[3, 3]> : tensor<2xui64>, ceil_mode = true, strides = dense<[2, 3]> : tensor<2xui64>, dilation_rates = dense<[1, 1]> : tensor<2xui64>, explicit_padding = dense<[[1, 1], [0, 1]]> : tensor<2x2xui64>, padding_style = #mps.padding_style<EXPLICIT>, include_zero_padding = true}> : (tensor<1x2x4x3xf32>, tensor<1x2x6x7xf32>) -> tensor<1x2x6x7xf32>
  return %r0 : tensor<1x2x6x7xf32>
}

func.func @pooling_l2_norm(%x0: tensor<1x2x6x7xf32>) -> tensor<1x2x4x3xf32> {
  %r0 = "mps.pooling_l2_norm"(%x0) <{window_sizes = dense<[3, 3]> : tensor<2xui64>, ceil_mode = true, strides = dense<[2, 3]> : tensor<2xui64>, dilation_rates = dense<[1, 1]> : tensor<2xui64>, explicit_padding = dense<[[1, 1], [0, 1]]> : tensor<2x2xui64>, padding_style = #mps.padding_style<EXPLICIT>}> : (tensor<1x2x6x7xf32>) -> tensor<1x2x4x3xf32>
  return %r0 : tensor<1x2x4x3xf32>
}

func.func @pooling_l2_norm_gradient(%x0: tensor<5xf32>, %x1: tensor<8xf32>) -> tensor<8xf32> {
  %r0 = "mps.pooling_l2_norm_gradient"(%x0, %x1) <{window_sizes = dense<[2]> : tensor<1xui64>, ceil_mode = false, strides = dense<[2]> : tensor<1xui64>, dilation_rates = dense<[1]> : tensor<1xui64>, explicit_padding = dense<[[2, 0]]> : tensor<1x2xui64>, padding_style = #mps.padding_style<EXPLICIT>}> : (tensor<5xf32>, tensor<8xf32>) -> tensor<8xf32>
  return %r0 : tensor<8xf32>
}
