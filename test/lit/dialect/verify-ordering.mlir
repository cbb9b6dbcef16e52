// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @bad_sort(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<2> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{axis 2 is out of range for rank 2}}
  %0:2 = "mps.sort"(%arg0, %c1) : (tensor<2x3xf32>, tensor<si32>) -> (tensor<2x3xf32>, tensor<2x3xsi32>)
  return
}

// -----

func.func @bad_arg_sort(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<2> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{axis 2 is out of range for rank 2}}
  %0 = "mps.arg_sort"(%arg0, %c1) : (tensor<2x3xf32>, tensor<si32>) -> tensor<2x3xsi32>
  return
}

// -----

func.func @bad_top_k(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<4> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{cannot take 4 of 3}}
  %0:2 = "mps.top_k"(%arg0, %c1) : (tensor<2x3xf32>, tensor<si32>) -> (tensor<2x3xf32>, tensor<2x3xsi32>)
  return
}

// -----

func.func @bad_top_k_gradient(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>) {
  %c2 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{the gradient must have the shape [2, 1]}}
  %0 = "mps.top_k_gradient"(%arg0, %arg1, %c2) : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<si32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_bottom_k(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<4> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{cannot take 4 of 3}}
  %0:2 = "mps.bottom_k"(%arg0, %c1) : (tensor<2x3xf32>, tensor<si32>) -> (tensor<2x3xf32>, tensor<2x3xsi32>)
  return
}

// -----

func.func @bad_bottom_k_gradient(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>) {
  %c2 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{the gradient must have the shape [2, 1]}}
  %0 = "mps.bottom_k_gradient"(%arg0, %arg1, %c2) : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<si32>) -> tensor<2x3xf32>
  return
}
