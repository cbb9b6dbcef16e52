func.func @resize(%x0: tensor<2x4x3xf32>, %x2: tensor<4xf32>) -> tensor<2x4x7xf32> {
  %c1 = "mps.constant"() <{value = dense<[4, 7]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %r0 = "mps.resize"(%x0, %c1, %x2) <{layout = #mps.tensor_data_layout<CHW>, mode = #mps.resize_mode<NEAREST>, nearest_rounding_mode = #mps.nearest_rounding_mode<ROUND_PREFER_CEIL>}> : (tensor<2x4x3xf32>, tensor<2xsi32>, tensor<4xf32>) -> tensor<2x4x7xf32>
  return %r0 : tensor<2x4x7xf32>
}

func.func @resize_gradient(%x0: tensor<2x4x7xf32>, %x1: tensor<2x4x3xf32>, %x2: tensor<4xf32>) -> tensor<2x4x3xf32> {
  %r0 = "mps.resize_gradient"(%x0, %x1, %x2) <{layout = #mps.tensor_data_layout<CHW>, mode = #mps.resize_mode<NEAREST>, nearest_rounding_mode = #mps.nearest_rounding_mode<FLOOR>}> : (tensor<2x4x7xf32>, tensor<2x4x3xf32>, tensor<4xf32>) -> tensor<2x4x3xf32>
  return %r0 : tensor<2x4x3xf32>
}

func.func @sample_grid(%x0: tensor<2x3x4x5xf32>, %x1: tensor<2x3x7x2xf32>, %x2: tensor<f32>) -> tensor<2x3x3x7xf32> {
  %r0 = "mps.sample_grid"(%x0, %x1, %x2) <{layout = #mps.tensor_data_layout<NCHW>, padding_mode = #mps.padding_mode<REFLECT>, normalize_coordinates = true, align_corners = true}> : (tensor<2x3x4x5xf32>, tensor<2x3x7x2xf32>, tensor<f32>) -> tensor<2x3x3x7xf32>
  return %r0 : tensor<2x3x3x7xf32>
}
