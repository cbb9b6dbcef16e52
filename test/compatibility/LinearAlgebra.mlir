func.func @matmul(%x0: tensor<1x1xf32>, %x1: tensor<1x1xf32>) -> tensor<1x1xf32> {
  %r0 = "mps.matmul"(%x0, %x1) <{transpose_lhs = false, transpose_rhs = false}> : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
  return %r0 : tensor<1x1xf32>
}
