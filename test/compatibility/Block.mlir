func.func @space_to_depth_2d(%x0: tensor<6x3x5xf16>) -> tensor<2x1x45xf16> {
  %c1 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %c2 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %c3 = "mps.constant"() <{value = dense<-1> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.space_to_depth_2d"(%x0, %c1, %c2, %c3) <{block_size = 3 : ui32, pixel_shuffle = true}> : (tensor<6x3x5xf16>, tensor<si32>, tensor<si32>, tensor<si32>) -> tensor<2x1x45xf16>
  return %r0 : tensor<2x1x45xf16>
}

func.func @depth_to_space_2d(%x0: tensor<2x1x45xf16>) -> tensor<6x3x5xf16> {
  %c1 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %c2 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %c3 = "mps.constant"() <{value = dense<-1> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.depth_to_space_2d"(%x0, %c1, %c2, %c3) <{block_size = 3 : ui32, pixel_shuffle = true}> : (tensor<2x1x45xf16>, tensor<si32>, tensor<si32>, tensor<si32>) -> tensor<6x3x5xf16>
  return %r0 : tensor<6x3x5xf16>
}

func.func @space_to_batch(%x0: tensor<4x3xsi8>) -> tensor<2x6xsi8> {
  %c1 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %c2 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %c3 = "mps.constant"() <{value = dense<[2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %r0 = "mps.space_to_batch"(%x0, %c1, %c2, %c3) <{pixel_shuffle = false}> : (tensor<4x3xsi8>, tensor<1xsi32>, tensor<si32>, tensor<1xsi32>) -> tensor<2x6xsi8>
  return %r0 : tensor<2x6xsi8>
}

func.func @batch_to_space(%x0: tensor<2x6xsi8>) -> tensor<4x3xsi8> {
  %c1 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %c2 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %c3 = "mps.constant"() <{value = dense<[2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %r0 = "mps.batch_to_space"(%x0, %c1, %c2, %c3) <{pixel_shuffle = false}> : (tensor<2x6xsi8>, tensor<1xsi32>, tensor<si32>, tensor<1xsi32>) -> tensor<4x3xsi8>
  return %r0 : tensor<4x3xsi8>
}
