func.func @gather_along_axis(%x0: tensor<9xf32>, %x1: tensor<35xsi32>) -> tensor<35xf32> {
  %c2 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.gather_along_axis"(%x0, %x1, %c2) : (tensor<9xf32>, tensor<35xsi32>, tensor<si32>) -> tensor<35xf32>
  return %r0 : tensor<35xf32>
}

func.func @gather(%x0: tensor<2x5x19xf16>, %x1: tensor<2x3xui8>) -> tensor<2x3x19xf16> {
  %c2 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.gather"(%x0, %x1, %c2) <{batch_dims = 1 : ui32}> : (tensor<2x5x19xf16>, tensor<2x3xui8>, tensor<si32>) -> tensor<2x3x19xf16>
  return %r0 : tensor<2x3x19xf16>
}

func.func @gather_nd(%x0: tensor<3x3x3x17xsi32>, %x1: tensor<3x2x3xsi32>) -> tensor<3x2xsi32> {
  %r0 = "mps.gather_nd"(%x0, %x1) <{batch_dims = 1 : ui32}> : (tensor<3x3x3x17xsi32>, tensor<3x2x3xsi32>) -> tensor<3x2xsi32>
  return %r0 : tensor<3x2xsi32>
}

func.func @scatter(%x0: tensor<3x5xcomplex<f32>>, %x1: tensor<3x5xcomplex<f32>>, %x2: tensor<3xsi32>) -> tensor<3x5xcomplex<f32>> {
  %c3 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.scatter"(%x0, %x1, %x2, %c3) <{mode = #mps.scatter_mode<mul>}> : (tensor<3x5xcomplex<f32>>, tensor<3x5xcomplex<f32>>, tensor<3xsi32>, tensor<si32>) -> tensor<3x5xcomplex<f32>>
  return %r0 : tensor<3x5xcomplex<f32>>
}

func.func @scatter_nd(%x0: tensor<3x4xf16>, %x1: tensor<3x7xf16>, %x2: tensor<3x7x1xsi32>) -> tensor<3x4xf16> {
  %r0 = "mps.scatter_nd"(%x0, %x1, %x2) <{batch_dims = 1 : ui32, mode = #mps.scatter_mode<add>}> : (tensor<3x4xf16>, tensor<3x7xf16>, tensor<3x7x1xsi32>) -> tensor<3x4xf16>
  return %r0 : tensor<3x4xf16>
}

func.func @scatter_along_axis(%x0: tensor<3x4xf16>, %x1: tensor<3x7xf16>, %x2: tensor<3x7xsi32>) -> tensor<3x4xf16> {
  %c3 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.scatter_along_axis"(%x0, %x1, %x2, %c3) <{mode = #mps.scatter_mode<add>}> : (tensor<3x4xf16>, tensor<3x7xf16>, tensor<3x7xsi32>, tensor<si32>) -> tensor<3x4xf16>
  return %r0 : tensor<3x4xf16>
}

func.func @non_zero(%x0: tensor<4xi1>) -> tensor<?x1xsi32> {
  %r0 = "mps.non_zero"(%x0) : (tensor<4xi1>) -> tensor<?x1xsi32>
  return %r0 : tensor<?x1xsi32>
}

func.func @one_hot(%x0: tensor<2x3xsi32>, %x2: tensor<f16>, %x3: tensor<f16>) -> tensor<4x2x3xf16> {
  %c1 = "mps.constant"() <{value = dense<4> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.one_hot"(%x0, %c1, %x2, %x3) <{axis = 0 : ui32}> : (tensor<2x3xsi32>, tensor<si32>, tensor<f16>, tensor<f16>) -> tensor<4x2x3xf16>
  return %r0 : tensor<4x2x3xf16>
}
