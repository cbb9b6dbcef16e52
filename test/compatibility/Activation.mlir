func.func @relu(%x0: tensor<1xf32>) -> tensor<1xf32> {
  %r0 = "mps.relu"(%x0) : (tensor<1xf32>) -> tensor<1xf32>
  return %r0 : tensor<1xf32>
}

func.func @relu_gradient(%x0: tensor<2x49xf32>, %x1: tensor<49xf32>) -> tensor<2x49xf32> {
  %r0 = "mps.relu_gradient"(%x0, %x1) : (tensor<2x49xf32>, tensor<49xf32>) -> tensor<2x49xf32>
  return %r0 : tensor<2x49xf32>
}

func.func @leaky_relu(%x0: tensor<49xf32>, %x1: tensor<f32>) -> tensor<49xf32> {
  %r0 = "mps.leaky_relu"(%x0, %x1) : (tensor<49xf32>, tensor<f32>) -> tensor<49xf32>
  return %r0 : tensor<49xf32>
}

func.func @leaky_relu_gradient(%x0: tensor<2x49xf32>, %x1: tensor<49xf32>, %x2: tensor<f32>) -> tensor<2x49xf32> {
  %r0 = "mps.leaky_relu_gradient"(%x0, %x1, %x2) : (tensor<2x49xf32>, tensor<49xf32>, tensor<f32>) -> tensor<2x49xf32>
  return %r0 : tensor<2x49xf32>
}

func.func @sigmoid_gradient(%x0: tensor<2x49xf32>, %x1: tensor<49xf32>) -> tensor<2x49xf32> {
  %r0 = "mps.sigmoid_gradient"(%x0, %x1) : (tensor<2x49xf32>, tensor<49xf32>) -> tensor<2x49xf32>
  return %r0 : tensor<2x49xf32>
}

func.func @sigmoid(%x0: tensor<1xf32>) -> tensor<1xf32> {
  %r0 = "mps.sigmoid"(%x0) : (tensor<1xf32>) -> tensor<1xf32>
  return %r0 : tensor<1xf32>
}

func.func @swish(%x0: tensor<1xf32>) -> tensor<1xf32> {
  %r0 = "mps.swish"(%x0) : (tensor<1xf32>) -> tensor<1xf32>
  return %r0 : tensor<1xf32>
}

func.func @gelu(%x0: tensor<1xf32>) -> tensor<1xf32> {
  %r0 = "mps.gelu"(%x0) : (tensor<1xf32>) -> tensor<1xf32>
  return %r0 : tensor<1xf32>
}

func.func @softmax_gradient(%x0: tensor<3x7xf32>, %x1: tensor<3x7xf32>) -> tensor<3x7xf32> {
  %c2 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.softmax_gradient"(%x0, %x1, %c2) : (tensor<3x7xf32>, tensor<3x7xf32>, tensor<si32>) -> tensor<3x7xf32>
  return %r0 : tensor<3x7xf32>
}

func.func @softmax(%x0: tensor<1xf32>) -> tensor<1xf32> {
  %c1 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.softmax"(%x0, %c1) : (tensor<1xf32>, tensor<si32>) -> tensor<1xf32>
  return %r0 : tensor<1xf32>
}
