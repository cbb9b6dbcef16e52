func.func @normalization(%x0: tensor<4x3x5xbf16>, %x1: tensor<1x3x1xbf16>, %x2: tensor<1x3x1xbf16>, %x3: tensor<1x3x1xbf16>, %x4: tensor<1x3x1xbf16>) -> tensor<4x3x5xbf16> {
  %r0 = "mps.normalization"(%x0, %x1, %x2, %x3, %x4) <{epsilon = 0.0078125 : f32}> : (tensor<4x3x5xbf16>, tensor<1x3x1xbf16>, tensor<1x3x1xbf16>, tensor<1x3x1xbf16>, tensor<1x3x1xbf16>) -> tensor<4x3x5xbf16>
  return %r0 : tensor<4x3x5xbf16>
}

func.func @layer_norm(%x0: tensor<2x1xf32>, %x2: tensor<f32>, %x3: tensor<f32>) -> tensor<2x1xf32> {
  %c1 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %r0 = "mps.layer_norm"(%x0, %c1, %x2, %x3) <{epsilon = 0.0078125 : f32}> : (tensor<2x1xf32>, tensor<1xsi32>, tensor<f32>, tensor<f32>) -> tensor<2x1xf32>
  return %r0 : tensor<2x1xf32>
}

func.func @instance_norm(%x0: tensor<4x3x5xbf16>, %x2: tensor<1x3x1xbf16>, %x3: tensor<1x3x1xbf16>, %x4: tensor<1x3x1xbf16>, %x5: tensor<1x3x1xbf16>) -> tensor<4x3x5xbf16> {
  %c1 = "mps.constant"() <{value = dense<[0, 2]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %r0 = "mps.instance_norm"(%x0, %c1, %x2, %x3, %x4, %x5) <{epsilon = 0.0078125 : f32}> : (tensor<4x3x5xbf16>, tensor<2xsi32>, tensor<1x3x1xbf16>, tensor<1x3x1xbf16>, tensor<1x3x1xbf16>, tensor<1x3x1xbf16>) -> tensor<4x3x5xbf16>
  return %r0 : tensor<4x3x5xbf16>
}

func.func @normalization_gradient(%x0: tensor<17x2xf32>, %x1: tensor<17x2xf32>, %x2: tensor<1x2xf32>, %x3: tensor<1x2xf32>, %x4: tensor<1x2xf32>, %x5: tensor<1x2xf32>, %x6: tensor<1x2xf32>) -> tensor<17x2xf32> {
  %c7 = "mps.constant"() <{value = dense<[-2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %r0 = "mps.normalization_gradient"(%x0, %x1, %x2, %x3, %x4, %x5, %x6, %c7) <{epsilon = 0.0078125 : f32}> : (tensor<17x2xf32>, tensor<17x2xf32>, tensor<1x2xf32>, tensor<1x2xf32>, tensor<1x2xf32>, tensor<1x2xf32>, tensor<1x2xf32>, tensor<1xsi32>) -> tensor<17x2xf32>
  return %r0 : tensor<17x2xf32>
}

func.func @normalization_gamma_gradient(%x0: tensor<17x2xf32>, %x1: tensor<17x2xf32>, %x2: tensor<1x2xf32>, %x3: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %c4 = "mps.constant"() <{value = dense<[-2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %r0 = "mps.normalization_gamma_gradient"(%x0, %x1, %x2, %x3, %c4) <{epsilon = 0.0078125 : f32}> : (tensor<17x2xf32>, tensor<17x2xf32>, tensor<1x2xf32>, tensor<1x2xf32>, tensor<1xsi32>) -> tensor<1x2xf32>
  return %r0 : tensor<1x2xf32>
}

func.func @normalization_beta_gradient(%x0: tensor<17x2xf32>, %x1: tensor<17x2xf32>) -> tensor<1x2xf32> {
  %c2 = "mps.constant"() <{value = dense<[-2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %r0 = "mps.normalization_beta_gradient"(%x0, %x1, %c2) : (tensor<17x2xf32>, tensor<17x2xf32>, tensor<1xsi32>) -> tensor<1x2xf32>
  return %r0 : tensor<1x2xf32>
}
