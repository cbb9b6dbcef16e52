func.func @sort(%x0: tensor<58xf32>) -> (tensor<58xf32>, tensor<58xsi32>) {
  %c1 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %r0, %r1 = "mps.sort"(%x0, %c1) <{descending = false}> : (tensor<58xf32>, tensor<si32>) -> (tensor<58xf32>, tensor<58xsi32>)
  return %r0, %r1 : tensor<58xf32>, tensor<58xsi32>
}

func.func @arg_sort(%x0: tensor<3x19x5xf16>) -> tensor<3x19x5xsi32> {
  %c1 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.arg_sort"(%x0, %c1) : (tensor<3x19x5xf16>, tensor<si32>) -> tensor<3x19x5xsi32>
  return %r0 : tensor<3x19x5xsi32>
}

func.func @top_k(%x0: tensor<4x21xf32>) -> (tensor<4x21xf32>, tensor<4x21xsi32>) {
  %c1 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %c2 = "mps.constant"() <{value = dense<4> : tensor<si32>}> : () -> tensor<si32>
  %r0, %r1 = "mps.top_k"(%x0, %c1, %c2) : (tensor<4x21xf32>, tensor<si32>, tensor<si32>) -> (tensor<4x21xf32>, tensor<4x21xsi32>)
  return %r0, %r1 : tensor<4x21xf32>, tensor<4x21xsi32>
}

func.func @bottom_k(%x0: tensor<4x21xf32>) -> (tensor<4x21xf32>, tensor<4x21xsi32>) {
  %c1 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %c2 = "mps.constant"() <{value = dense<4> : tensor<si32>}> : () -> tensor<si32>
  %r0, %r1 = "mps.bottom_k"(%x0, %c1, %c2) : (tensor<4x21xf32>, tensor<si32>, tensor<si32>) -> (tensor<4x21xf32>, tensor<4x21xsi32>)
  return %r0, %r1 : tensor<4x21xf32>, tensor<4x21xsi32>
}

func.func @top_k_gradient(%x0: tensor<4x21xf32>, %x1: tensor<4x21xf32>) -> tensor<4x21xf32> {
  %c2 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %c3 = "mps.constant"() <{value = dense<4> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.top_k_gradient"(%x0, %x1, %c2, %c3) : (tensor<4x21xf32>, tensor<4x21xf32>, tensor<si32>, tensor<si32>) -> tensor<4x21xf32>
  return %r0 : tensor<4x21xf32>
}

func.func @bottom_k_gradient(%x0: tensor<4x21xf32>, %x1: tensor<4x21xf32>) -> tensor<4x21xf32> {
  %c2 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %c3 = "mps.constant"() <{value = dense<4> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.bottom_k_gradient"(%x0, %x1, %c2, %c3) : (tensor<4x21xf32>, tensor<4x21xf32>, tensor<si32>, tensor<si32>) -> tensor<4x21xf32>
  return %r0 : tensor<4x21xf32>
}
