func.func @reduction_sum(%x0: tensor<5x19xf32>) -> tensor<5xf32> {
  %c1 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %r0 = "mps.reduction_sum"(%x0, %c1) : (tensor<5x19xf32>, tensor<1xsi32>) -> tensor<5xf32>
  return %r0 : tensor<5xf32>
}

func.func @reduction_product(%x0: tensor<5x19xf32>) -> tensor<5xf32> {
  %c1 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %r0 = "mps.reduction_product"(%x0, %c1) : (tensor<5x19xf32>, tensor<1xsi32>) -> tensor<5xf32>
  return %r0 : tensor<5xf32>
}

func.func @reduction_max(%x0: tensor<5x19xf32>) -> tensor<5xf32> {
  %c1 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %r0 = "mps.reduction_max"(%x0, %c1) <{propagate_nans}> : (tensor<5x19xf32>, tensor<1xsi32>) -> tensor<5xf32>
  return %r0 : tensor<5xf32>
}

func.func @reduction_min(%x0: tensor<5x19xf32>) -> tensor<5xf32> {
  %c1 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %r0 = "mps.reduction_min"(%x0, %c1) <{propagate_nans}> : (tensor<5x19xf32>, tensor<1xsi32>) -> tensor<5xf32>
  return %r0 : tensor<5xf32>
}

func.func @reduction_and(%x0: tensor<5x19xf32>) -> tensor<5xf32> {
  %c1 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %r0 = "mps.reduction_and"(%x0, %c1) : (tensor<5x19xf32>, tensor<1xsi32>) -> tensor<5xf32>
  return %r0 : tensor<5xf32>
}

func.func @reduction_or(%x0: tensor<5x19xf32>) -> tensor<5xf32> {
  %c1 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %r0 = "mps.reduction_or"(%x0, %c1) : (tensor<5x19xf32>, tensor<1xsi32>) -> tensor<5xf32>
  return %r0 : tensor<5xf32>
}

func.func @reduction_mean(%x0: tensor<3x5x37xf32>) -> tensor<1x5x1xf32> {
  %c1 = "mps.constant"() <{value = dense<[0, 2]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %r0 = "mps.reduction_mean"(%x0, %c1) <{keep_dims}> : (tensor<3x5x37xf32>, tensor<2xsi32>) -> tensor<1x5x1xf32>
  return %r0 : tensor<1x5x1xf32>
}

func.func @reduction_variance(%x0: tensor<5x37xf32>) -> tensor<1x1xf32> {
  %r0 = "mps.reduction_variance"(%x0) <{keep_dims}> : (tensor<5x37xf32>) -> tensor<1x1xf32>
  return %r0 : tensor<1x1xf32>
}

func.func @reduction_argmax(%x0: tensor<6xf32>) -> tensor<1xsi32> {
  %c1 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.reduction_argmax"(%x0, %c1) <{keep_dims}> : (tensor<6xf32>, tensor<si32>) -> tensor<1xsi32>
  return %r0 : tensor<1xsi32>
}

func.func @reduction_argmin(%x0: tensor<3x4xf16>) -> tensor<3x1xsi32> {
  %c1 = "mps.constant"() <{value = dense<-1> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.reduction_argmin"(%x0, %c1) <{keep_dims}> : (tensor<3x4xf16>, tensor<si32>) -> tensor<3x1xsi32>
  return %r0 : tensor<3x1xsi32>
}

func.func @cumulative_sum(%x0: tensor<3x5x19xf32>) -> tensor<3x5x19xf32> {
  %c1 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.cumulative_sum"(%x0, %c1) <{exclusive = false, reverse = false}> : (tensor<3x5x19xf32>, tensor<si32>) -> tensor<3x5x19xf32>
  return %r0 : tensor<3x5x19xf32>
}

func.func @cumulative_product(%x0: tensor<3x5x19xf32>) -> tensor<3x5x19xf32> {
  %c1 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.cumulative_product"(%x0, %c1) <{exclusive = false, reverse = false}> : (tensor<3x5x19xf32>, tensor<si32>) -> tensor<3x5x19xf32>
  return %r0 : tensor<3x5x19xf32>
}

func.func @cumulative_maximum(%x0: tensor<3x5x19xf32>) -> tensor<3x5x19xf32> {
  %c1 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.cumulative_maximum"(%x0, %c1) <{exclusive = false, reverse = false}> : (tensor<3x5x19xf32>, tensor<si32>) -> tensor<3x5x19xf32>
  return %r0 : tensor<3x5x19xf32>
}

func.func @cumulative_minimum(%x0: tensor<3x5x19xf32>) -> tensor<3x5x19xf32> {
  %c1 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %r0 = "mps.cumulative_minimum"(%x0, %c1) <{exclusive = false, reverse = false}> : (tensor<3x5x19xf32>, tensor<si32>) -> tensor<3x5x19xf32>
  return %r0 : tensor<3x5x19xf32>
}
