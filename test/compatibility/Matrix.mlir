func.func @matrix_inverse(%x0: tensor<1x1xf32>) -> tensor<1x1xf32> {
  %r0 = "mps.matrix_inverse"(%x0) : (tensor<1x1xf32>) -> tensor<1x1xf32>
  return %r0 : tensor<1x1xf32>
}

func.func @hamming_distance(%x0: tensor<3x2xsi64>, %x1: tensor<2x1x2xsi64>) -> tensor<2x3x1xui32> {
  %r0 = "mps.hamming_distance"(%x0, %x1) <{result_element_type = ui32}> : (tensor<3x2xsi64>, tensor<2x1x2xsi64>) -> tensor<2x3x1xui32>
  return %r0 : tensor<2x3x1xui32>
}

func.func @sparse_tensor(%x0: tensor<12xf32>, %x1: tensor<12xsi32>, %x2: tensor<9xsi32>) -> tensor<8x9xf32> {
  %c3 = "mps.constant"() <{value = dense<[8, 9]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %r0 = "mps.sparse_tensor"(%x0, %x1, %x2, %c3) <{storage_type = #mps.sparse_storage<CSR>}> : (tensor<12xf32>, tensor<12xsi32>, tensor<9xsi32>, tensor<2xsi32>) -> tensor<8x9xf32>
  return %r0 : tensor<8x9xf32>
}
