func.func @init_random_philox_state(%x0: tensor<ui64>, %x1: tensor<ui64>, %x2: tensor<ui64>) -> tensor<7xsi32> {
  %r0 = "mps.init_random_philox_state"(%x0, %x1, %x2) : (tensor<ui64>, tensor<ui64>, tensor<ui64>) -> tensor<7xsi32>
  return %r0 : tensor<7xsi32>
}

func.func @update_random_state(%x0: tensor<7xsi32>) -> tensor<7xsi32> {
  %c1 = "mps.constant"() <{value = dense<9> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.update_random_state"(%x0, %c1) : (tensor<7xsi32>, tensor<si32>) -> tensor<7xsi32>
  return %r0 : tensor<7xsi32>
}

func.func @random_uniform(%x0: tensor<7xsi32>, %x2: tensor<f32>, %x3: tensor<f32>) -> tensor<3x19xf32> {
  %c1 = "mps.constant"() <{value = dense<[3, 19]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %r0 = "mps.random_uniform"(%x0, %c1, %x2, %x3) : (tensor<7xsi32>, tensor<2xsi32>, tensor<f32>, tensor<f32>) -> tensor<3x19xf32>
  return %r0 : tensor<3x19xf32>
}

func.func @random_normal(%x0: tensor<7xsi32>) -> tensor<3x19xf32> {
  %c1 = "mps.constant"() <{value = dense<[3, 19]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %r0 = "mps.random_normal"(%x0, %c1) <{sampling_method = #mps.random_normal_sampling_method<BOX_MULLER>}> : (tensor<7xsi32>, tensor<2xsi32>) -> tensor<3x19xf32>
  return %r0 : tensor<3x19xf32>
}

func.func @random_truncated_normal(%x0: tensor<7xsi32>) -> tensor<3x19xf32> {
  %c1 = "mps.constant"() <{value = dense<[3, 19]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %r0 = "mps.random_truncated_normal"(%x0, %c1) : (tensor<7xsi32>, tensor<2xsi32>) -> tensor<3x19xf32>
  return %r0 : tensor<3x19xf32>
}

func.func @dropout(%x0: tensor<3x19xf16>, %x1: tensor<f32>) -> tensor<3x19xf16> {
  %r0 = "mps.dropout"(%x0, %x1) <{seed = 4 : ui32}> : (tensor<3x19xf16>, tensor<f32>) -> tensor<3x19xf16>
  return %r0 : tensor<3x19xf16>
}
