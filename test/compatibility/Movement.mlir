func.func @reshape(%x0: tensor<6xf32>, %x1: tensor<2xsi32>) -> tensor<?x?xf32> {
  %r0 = "mps.reshape"(%x0, %x1) : (tensor<6xf32>, tensor<2xsi32>) -> tensor<?x?xf32>
  return %r0 : tensor<?x?xf32>
}

func.func @permute(%x0: tensor<33x33xf32>) -> tensor<33x33xf32> {
  %c1 = "mps.constant"() <{value = dense<[1, 0]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %r0 = "mps.permute"(%x0, %c1) : (tensor<33x33xf32>, tensor<2xsi32>) -> tensor<33x33xf32>
  return %r0 : tensor<33x33xf32>
}

func.func @broadcast_to(%x0: tensor<5x1xf32>) -> tensor<5x19xf32> {
  %c1 = "mps.constant"() <{value = dense<[5, 19]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %r0 = "mps.broadcast_to"(%x0, %c1) : (tensor<5x1xf32>, tensor<2xsi32>) -> tensor<5x19xf32>
  return %r0 : tensor<5x19xf32>
}

func.func @concat(%x0: tensor<2x3x17xf32>, %x1: tensor<2x3x17xf32>, %x2: tensor<2x3x17xf32>) -> tensor<2x9x17xf32> {
  %c3 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.concat"(%x0, %x1, %x2, %c3) <{interleave}> : (tensor<2x3x17xf32>, tensor<2x3x17xf32>, tensor<2x3x17xf32>, tensor<si32>) -> tensor<2x9x17xf32>
  return %r0 : tensor<2x9x17xf32>
}

func.func @split(%x0: tensor<4x7x19xf32>) -> (tensor<2x7x19xf32>, tensor<2x7x19xf32>) {
  %c1 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %r0, %r1 = "mps.split"(%x0, %c1) <{num_splits = 2 : ui32}> : (tensor<4x7x19xf32>, tensor<si32>) -> (tensor<2x7x19xf32>, tensor<2x7x19xf32>)
  return %r0, %r1 : tensor<2x7x19xf32>, tensor<2x7x19xf32>
}

func.func @flatten_2d(%x0: tensor<2x1x3x1x5xf16>) -> tensor<6x5xf16> {
  %c1 = "mps.constant"() <{value = dense<3> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.flatten_2d"(%x0, %c1) : (tensor<2x1x3x1x5xf16>, tensor<si32>) -> tensor<6x5xf16>
  return %r0 : tensor<6x5xf16>
}

func.func @expand_dims(%x0: tensor<2x1x3x1x5xf16>) -> tensor<1x2x1x1x3x1x5x1xf16> {
  %c1 = "mps.constant"() <{value = dense<[-1, 0, 2]> : tensor<3xsi32>}> : () -> tensor<3xsi32>
  %r0 = "mps.expand_dims"(%x0, %c1) : (tensor<2x1x3x1x5xf16>, tensor<3xsi32>) -> tensor<1x2x1x1x3x1x5x1xf16>
  return %r0 : tensor<1x2x1x1x3x1x5x1xf16>
}

func.func @squeeze(%x0: tensor<2x1x3x1x5xf16>) -> tensor<2x1x3x5xf16> {
  %c1 = "mps.constant"() <{value = dense<[-2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %r0 = "mps.squeeze"(%x0, %c1) : (tensor<2x1x3x1x5xf16>, tensor<1xsi32>) -> tensor<2x1x3x5xf16>
  return %r0 : tensor<2x1x3x5xf16>
}

func.func @transpose(%x0: tensor<2x1x3x1x5xf16>) -> tensor<5x1x3x1x2xf16> {
  %c1 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %c2 = "mps.constant"() <{value = dense<-1> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.transpose"(%x0, %c1, %c2) : (tensor<2x1x3x1x5xf16>, tensor<si32>, tensor<si32>) -> tensor<5x1x3x1x2xf16>
  return %r0 : tensor<5x1x3x1x2xf16>
}

func.func @shape(%x0: tensor<3x1x19xf32>) -> tensor<3xsi32> {
  %r0 = "mps.shape"(%x0) : (tensor<3x1x19xf32>) -> tensor<3xsi32>
  return %r0 : tensor<3xsi32>
}

func.func @get_coordinates() -> tensor<3x1x19xsi32> {
  %c0 = "mps.constant"() <{value = dense<[3, 1, 19]> : tensor<3xsi32>}> : () -> tensor<3xsi32>
  %c1 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.get_coordinates"(%c0, %c1) : (tensor<3xsi32>, tensor<si32>) -> tensor<3x1x19xsi32>
  return %r0 : tensor<3x1x19xsi32>
}

func.func @stack(%x0: tensor<2x1x3x1x5xf16>, %x1: tensor<2x1x3x1x5xf16>, %x2: tensor<2x1x3x1x5xf16>) -> tensor<3x2x1x3x1x5xf16> {
  %c3 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.stack"(%x0, %x1, %x2, %c3) : (tensor<2x1x3x1x5xf16>, tensor<2x1x3x1x5xf16>, tensor<2x1x3x1x5xf16>, tensor<si32>) -> tensor<3x2x1x3x1x5xf16>
  return %r0 : tensor<3x2x1x3x1x5xf16>
}

func.func @reverse(%x0: tensor<2x3x19xf16>) -> tensor<2x3x19xf16> {
  %c1 = "mps.constant"() <{value = dense<[-1, 0]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %r0 = "mps.reverse"(%x0, %c1) : (tensor<2x3x19xf16>, tensor<2xsi32>) -> tensor<2x3x19xf16>
  return %r0 : tensor<2x3x19xf16>
}

func.func @tile(%x0: tensor<2x3x19xf16>) -> tensor<2x3x19xf16> {
  %c1 = "mps.constant"() <{value = dense<[1, 1, 1]> : tensor<3xsi32>}> : () -> tensor<3xsi32>
  %r0 = "mps.tile"(%x0, %c1) : (tensor<2x3x19xf16>, tensor<3xsi32>) -> tensor<2x3x19xf16>
  return %r0 : tensor<2x3x19xf16>
}

func.func @tile_gradient(%x0: tensor<2x3x18xf16>) -> tensor<2x3x9xf16> {
  %c1 = "mps.constant"() <{value = dense<[1, 1, 2]> : tensor<3xsi32>}> : () -> tensor<3xsi32>
  %r0 = "mps.tile_gradient"(%x0, %c1) : (tensor<2x3x18xf16>, tensor<3xsi32>) -> tensor<2x3x9xf16>
  return %r0 : tensor<2x3x9xf16>
}
