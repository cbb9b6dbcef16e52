func.func @pad(%x0: tensor<4xf16>) -> tensor<6xf16> {
  %c1 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %c2 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %r0 = "mps.pad"(%x0, %c1, %c2) <{padding_mode = #mps.padding_mode<ZERO>}> : (tensor<4xf16>, tensor<1xsi32>, tensor<1xsi32>) -> tensor<6xf16>
  return %r0 : tensor<6xf16>
}

func.func @pad_gradient(%x0: tensor<6x7xf32>, %x1: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %c2 = "mps.constant"() <{value = dense<[2, 0]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %c3 = "mps.constant"() <{value = dense<[1, 3]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %r0 = "mps.pad_gradient"(%x0, %x1, %c2, %c3) <{padding_mode = #mps.padding_mode<ZERO>}> : (tensor<6x7xf32>, tensor<3x4xf32>, tensor<2xsi32>, tensor<2xsi32>) -> tensor<3x4xf32>
  return %r0 : tensor<3x4xf32>
}

func.func @band_part(%x0: tensor<2x5x19xf32>) -> tensor<2x5x19xf32> {
  %c1 = "mps.constant"() <{value = dense<-1> : tensor<si32>}> : () -> tensor<si32>
  %c2 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.band_part"(%x0, %c1, %c2) : (tensor<2x5x19xf32>, tensor<si32>, tensor<si32>) -> tensor<2x5x19xf32>
  return %r0 : tensor<2x5x19xf32>
}
