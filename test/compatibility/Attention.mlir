func.func @sdpa(%x0: tensor<2x4x5x8xf32>, %x1: tensor<2x2x7x8xf32>, %x2: tensor<2x2x7x3xf32>, %x3: tensor<2x1x5x7xf32>) -> tensor<2x4x5x3xf32> {
  %r0 = "mps.sdpa"(%x0, %x1, %x2, %x3) <{scale = 0.75 : f32, is_causal = false, has_sinks = false}> : (tensor<2x4x5x8xf32>, tensor<2x2x7x8xf32>, tensor<2x2x7x3xf32>, tensor<2x1x5x7xf32>) -> tensor<2x4x5x3xf32>
  return %r0 : tensor<2x4x5x3xf32>
}
