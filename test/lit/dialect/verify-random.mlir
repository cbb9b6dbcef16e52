// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @bad_init_random_philox_state() {
  %c0 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %c1 = "mps.constant"() <{value = dense<2> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{needs a seed}}
  %0 = "mps.init_random_philox_state"(%c0, %c1) : (tensor<si32>, tensor<si32>) -> tensor<7xsi32>
  return
}

// -----

func.func @bad_update_random_state(%arg0: tensor<4xsi32>) {
  %c1 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{the state must have the shape [7]}}
  %0 = "mps.update_random_state"(%arg0, %c1) : (tensor<4xsi32>, tensor<si32>) -> tensor<7xsi32>
  return
}

// -----

func.func @bad_dropout(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>) {
  // expected-error @below {{the rate must have the shape}}
  %0 = "mps.dropout"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_random_uniform(%arg0: tensor<7xsi32>) {
  %c1 = "mps.constant"() <{value = dense<[-1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{negative extent}}
  %0 = "mps.random_uniform"(%arg0, %c1) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>}> : (tensor<7xsi32>, tensor<1xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_random_normal(%arg0: tensor<7xsi32>, %arg2: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[2, 3]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{a parameter must have the shape}}
  %0 = "mps.random_normal"(%arg0, %c1, %arg2) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> : (tensor<7xsi32>, tensor<2xsi32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_random_truncated_normal(%arg0: tensor<7xsi32>) {
  %c1 = "mps.constant"() <{value = dense<[2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{declares the result}}
  %0 = "mps.random_truncated_normal"(%arg0, %c1) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0>}> : (tensor<7xsi32>, tensor<1xsi32>) -> tensor<2x3xf32>
  return
}
