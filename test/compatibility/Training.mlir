func.func @softmax_cross_entropy(%x0: tensor<3x19xf32>, %x1: tensor<3x19xf32>) -> tensor<3x1xf32> {
  %c2 = "mps.constant"() <{value = dense<-1> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.softmax_cross_entropy"(%x0, %x1, %c2) <{reduction = #mps.loss_reduction<NONE>}> : (tensor<3x19xf32>, tensor<3x19xf32>, tensor<si32>) -> tensor<3x1xf32>
  return %r0 : tensor<3x1xf32>
}

func.func @softmax_cross_entropy_gradient(%x0: tensor<3x1xf32>, %x1: tensor<3x19xf32>, %x2: tensor<3x19xf32>) -> tensor<3x19xf32> {
  %c3 = "mps.constant"() <{value = dense<-1> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.softmax_cross_entropy_gradient"(%x0, %x1, %x2, %c3) <{reduction = #mps.loss_reduction<NONE>}> : (tensor<3x1xf32>, tensor<3x19xf32>, tensor<3x19xf32>, tensor<si32>) -> tensor<3x19xf32>
  return %r0 : tensor<3x19xf32>
}

func.func @stochastic_gradient_descent(%x0: tensor<f32>, %x1: tensor<7xf32>, %x2: tensor<7xf32>) -> tensor<7xf32> {
  %r0 = "mps.stochastic_gradient_descent"(%x0, %x1, %x2) : (tensor<f32>, tensor<7xf32>, tensor<7xf32>) -> tensor<7xf32>
  return %r0 : tensor<7xf32>
}

func.func @adam(%x0: tensor<f32>, %x1: tensor<f32>, %x2: tensor<f32>, %x3: tensor<f32>, %x4: tensor<3x7xf32>, %x5: tensor<3x7xf32>, %x6: tensor<3x7xf32>, %x7: tensor<3x7xf32>) -> (tensor<3x7xf32>, tensor<3x7xf32>, tensor<3x7xf32>) {
  %r0, %r1, %r2 = "mps.adam"(%x0, %x1, %x2, %x3, %x4, %x5, %x6, %x7) : (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<3x7xf32>, tensor<3x7xf32>, tensor<3x7xf32>, tensor<3x7xf32>) -> (tensor<3x7xf32>, tensor<3x7xf32>, tensor<3x7xf32>)
  return %r0, %r1, %r2 : tensor<3x7xf32>, tensor<3x7xf32>, tensor<3x7xf32>
}
