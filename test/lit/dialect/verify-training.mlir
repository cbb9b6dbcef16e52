// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @labels_are_not_dense(%arg0: tensor<2x3xf32>, %arg1: tensor<2xf32>) {
  %c0 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{[2, 3]}}
  %0 = "mps.softmax_cross_entropy"(%arg0, %arg1, %c0) : (tensor<2x3xf32>, tensor<2xf32>, tensor<1xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @gradient_is_larger_than_loss(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>, %arg2: tensor<2x3xf32>) {
  %c0 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{cannot broadcast [2, 3] to [2, 1]}}
  %0 = "mps.softmax_cross_entropy_gradient"(%arg0, %arg1, %arg2, %c0) : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<1xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @mixed_types(%arg0: tensor<f32>, %arg1: tensor<3xf16>, %arg2: tensor<3xf16>) {
  // expected-error @below {{needs one element type}}
  %0 = "mps.stochastic_gradient_descent"(%arg0, %arg1, %arg2) : (tensor<f32>, tensor<3xf16>, tensor<3xf16>) -> tensor<*xf32>
  return
}

// -----

func.func @too_few_operands(%arg0: tensor<f32>, %arg1: tensor<f32>, %arg2: tensor<f32>, %arg3: tensor<f32>, %arg4: tensor<3xf32>) {
  // expected-error @below {{needs 8 to 11 operands, but has 5}}
  %0:3 = "mps.adam"(%arg0, %arg1, %arg2, %arg3, %arg4) : (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<3xf32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>)
  return
}

// -----

func.func @missing_result(%arg0: tensor<f32>, %arg1: tensor<f32>, %arg2: tensor<f32>, %arg3: tensor<f32>, %arg4: tensor<3xf32>, %arg5: tensor<3xf32>, %arg6: tensor<3xf32>, %arg7: tensor<3xf32>, %arg8: tensor<3xf32>) {
  // expected-error @below {{has 3 results, but should have 4}}
  %0:3 = "mps.adam"(%arg0, %arg1, %arg2, %arg3, %arg4, %arg5, %arg6, %arg7, %arg8) : (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>)
  return
}
