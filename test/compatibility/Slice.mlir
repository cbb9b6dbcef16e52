func.func @strided_slice(%x0: tensor<4x7x19xf32>) -> tensor<f32> {
  %c1 = "mps.constant"() <{value = dense<[3, 0, 5]> : tensor<3xsi32>}> : () -> tensor<3xsi32>
  %c2 = "mps.constant"() <{value = dense<[4, 1, 6]> : tensor<3xsi32>}> : () -> tensor<3xsi32>
  %c3 = "mps.constant"() <{value = dense<[1, 1, 1]> : tensor<3xsi32>}> : () -> tensor<3xsi32>
  %r0 = "mps.strided_slice"(%x0, %c1, %c2, %c3) <{begin_mask = 0 : ui32, end_mask = 0 : ui32, shrink_axis_mask = 7 : ui32}> : (tensor<4x7x19xf32>, tensor<3xsi32>, tensor<3xsi32>, tensor<3xsi32>) -> tensor<f32>
  return %r0 : tensor<f32>
}

func.func @strided_slice_update(%x0: tensor<5x21xf32>, %x1: tensor<3x19xf32>) -> tensor<5x21xf32> {
  %c2 = "mps.constant"() <{value = dense<[2, 1]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %c3 = "mps.constant"() <{value = dense<[1, 20]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %c4 = "mps.constant"() <{value = dense<[2, 1]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %r0 = "mps.strided_slice_update"(%x0, %x1, %c2, %c3, %c4) <{begin_mask = 1 : ui32, end_mask = 1 : ui32, shrink_axis_mask = 0 : ui32}> : (tensor<5x21xf32>, tensor<3x19xf32>, tensor<2xsi32>, tensor<2xsi32>, tensor<2xsi32>) -> tensor<5x21xf32>
  return %r0 : tensor<5x21xf32>
}

func.func @strided_slice_gradient(%x0: tensor<2x3xf32>) -> tensor<4x5x3xf32> {
  %c1 = "mps.constant"() <{value = dense<[4, 5, 3]> : tensor<3xsi32>}> : () -> tensor<3xsi32>
  %c2 = "mps.constant"() <{value = dense<[0, 1]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %c3 = "mps.constant"() <{value = dense<[0, 2]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %c4 = "mps.constant"() <{value = dense<[-2, 1]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %r0 = "mps.strided_slice_gradient"(%x0, %c1, %c2, %c3, %c4) <{begin_mask = 1 : ui32, end_mask = 1 : ui32, shrink_axis_mask = 2 : ui32}> : (tensor<2x3xf32>, tensor<3xsi32>, tensor<2xsi32>, tensor<2xsi32>, tensor<2xsi32>) -> tensor<4x5x3xf32>
  return %r0 : tensor<4x5x3xf32>
}

func.func @slice(%x0: tensor<4x5x19xf16>) -> tensor<4x5x2xf16> {
  %c1 = "mps.constant"() <{value = dense<-1> : tensor<si32>}> : () -> tensor<si32>
  %c2 = "mps.constant"() <{value = dense<-2> : tensor<si32>}> : () -> tensor<si32>
  %c3 = "mps.constant"() <{value = dense<2> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.slice"(%x0, %c1, %c2, %c3) : (tensor<4x5x19xf16>, tensor<si32>, tensor<si32>, tensor<si32>) -> tensor<4x5x2xf16>
  return %r0 : tensor<4x5x2xf16>
}

func.func @dynamic_slice(%x0: tensor<4x5x19xf16>) -> tensor<3x19xf16> {
  %c1 = "mps.constant"() <{value = dense<[-1, 2]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %c2 = "mps.constant"() <{value = dense<[1, 3]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %r0 = "mps.dynamic_slice"(%x0, %c1, %c2) <{squeeze_mask = 1 : ui32}> : (tensor<4x5x19xf16>, tensor<2xsi32>, tensor<2xsi32>) -> tensor<3x19xf16>
  return %r0 : tensor<3x19xf16>
}

func.func @dynamic_slice_gradient(%x0: tensor<2x3xf32>) -> tensor<4x5x3xf32> {
  %c1 = "mps.constant"() <{value = dense<[4, 5, 3]> : tensor<3xsi32>}> : () -> tensor<3xsi32>
  %c2 = "mps.constant"() <{value = dense<[-1, 1]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %c3 = "mps.constant"() <{value = dense<[1, 2]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %r0 = "mps.dynamic_slice_gradient"(%x0, %c1, %c2, %c3) <{squeeze_mask = 1 : ui32}> : (tensor<2x3xf32>, tensor<3xsi32>, tensor<2xsi32>, tensor<2xsi32>) -> tensor<4x5x3xf32>
  return %r0 : tensor<4x5x3xf32>
}
