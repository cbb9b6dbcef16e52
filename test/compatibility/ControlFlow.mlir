func.func @main(%p: tensor<i1>, %n: tensor<si32>, %x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "mps.if"(%p) ({
    "mps.yield"(%x) : (tensor<2xf32>) -> ()
  }, {
    %negated = "mps.negative"(%x) : (tensor<2xf32>) -> tensor<2xf32>
    "mps.yield"(%negated) : (tensor<2xf32>) -> ()
  }) : (tensor<i1>) -> tensor<2xf32>
  %zero = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %one = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %1 = "mps.for"(%zero, %n, %one, %0) ({
  ^bb0(%index: tensor<si32>, %value: tensor<2xf32>):
    %next = "mps.call"(%value) <{callee = @square}> : (tensor<2xf32>) -> tensor<2xf32>
    "mps.yield"(%next) : (tensor<2xf32>) -> ()
  }) : (tensor<si32>, tensor<si32>, tensor<si32>, tensor<2xf32>) -> tensor<2xf32>
  %2 = "mps.while"(%n) ({
  ^bb0(%left: tensor<si32>):
    "mps.condition"(%left, %left) : (tensor<si32>, tensor<si32>) -> ()
  }, {
  ^bb0(%left: tensor<si32>):
    %fewer = "mps.subtract"(%left, %one) : (tensor<si32>, tensor<si32>) -> tensor<si32>
    "mps.yield"(%fewer) : (tensor<si32>) -> ()
  }) : (tensor<si32>) -> tensor<si32>
  %3 = "mps.control_dependency"(%2) ({
    "mps.yield"(%1) : (tensor<2xf32>) -> ()
  }) : (tensor<si32>) -> tensor<2xf32>
  return %3 : tensor<2xf32>
}

func.func private @square(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "mps.square"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
