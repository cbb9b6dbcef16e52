// A two-layer perceptron: softmax(gelu(x W1 + b1) W2). The weights are made up.
//
// After a change, make the bytecode again:
//   mps-opt examples/mlp.mlir --emit-bytecode -o examples/mlp.mlirbc

module {
  func.func @main(%x: tensor<2x4xf32> {mps.arg0 = "x"})
      -> (tensor<2x3xf32> {mps.output0 = "probabilities"}) {
    %w1 = "mps.constant"() <{value = dense<[
        [ 0.5,  -1.0,   0.25,  0.75, -0.5 ],
        [ 1.0,   0.5,  -0.75,  0.0,   0.25],
        [-0.25,  0.75,  1.0,  -0.5,   0.5 ],
        [ 0.0,  -0.5,   0.5,   1.0,  -1.0 ]]> : tensor<4x5xf32>}> : () -> tensor<4x5xf32>
    %b1 = "mps.constant"() <{value = dense<[0.125, -0.125, 0.0, 0.25, -0.25]> : tensor<5xf32>}> : () -> tensor<5xf32>
    %w2 = "mps.constant"() <{value = dense<[
        [ 1.0,  -0.5,   0.0 ],
        [-0.75,  0.5,   1.0 ],
        [ 0.25,  1.0,  -1.0 ],
        [ 0.5,  -0.25,  0.75],
        [-1.0,   0.0,   0.5 ]]> : tensor<5x3xf32>}> : () -> tensor<5x3xf32>
    %last = "mps.constant"() <{value = dense<-1> : tensor<si32>}> : () -> tensor<si32>

    %0 = "mps.matmul"(%x, %w1) : (tensor<2x4xf32>, tensor<4x5xf32>) -> tensor<2x5xf32>
    %1 = "mps.add"(%0, %b1) : (tensor<2x5xf32>, tensor<5xf32>) -> tensor<2x5xf32>
    %2 = "mps.gelu"(%1) : (tensor<2x5xf32>) -> tensor<2x5xf32>
    %3 = "mps.matmul"(%2, %w2) : (tensor<2x5xf32>, tensor<5x3xf32>) -> tensor<2x3xf32>
    %4 = "mps.softmax"(%3, %last) : (tensor<2x3xf32>, tensor<si32>) -> tensor<2x3xf32>
    return %4 : tensor<2x3xf32>
  }
}
