// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @bad_space_to_depth_2d(%arg0: tensor<1x2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<2> : tensor<si32>}> : () -> tensor<si32>
  %c2 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %c3 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{does not divide}}
  %0 = "mps.space_to_depth_2d"(%arg0, %c1, %c2, %c3) <{block_size = 2 : ui32}> : (tensor<1x2x3xf32>, tensor<si32>, tensor<si32>, tensor<si32>) -> tensor<*xf32>
  return
}

// -----

func.func @bad_depth_to_space_2d(%arg0: tensor<4x2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %c2 = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %c3 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{repeats an axis}}
  %0 = "mps.depth_to_space_2d"(%arg0, %c1, %c2, %c3) <{block_size = 2 : ui32}> : (tensor<4x2x3xf32>, tensor<si32>, tensor<si32>, tensor<si32>) -> tensor<*xf32>
  return
}

// -----

func.func @bad_space_to_batch(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %c2 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %c3 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{cannot use the block [0]}}
  %0 = "mps.space_to_batch"(%arg0, %c1, %c2, %c3) : (tensor<2x3xf32>, tensor<1xsi32>, tensor<si32>, tensor<1xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @bad_batch_to_space(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %c2 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %c3 = "mps.constant"() <{value = dense<[3]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{does not divide}}
  %0 = "mps.batch_to_space"(%arg0, %c1, %c2, %c3) : (tensor<2x3xf32>, tensor<1xsi32>, tensor<si32>, tensor<1xsi32>) -> tensor<*xf32>
  return
}
