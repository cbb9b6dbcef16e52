// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @mixed_types(%arg0: tensor<2x3xf32>, %arg1: tensor<3xf16>, %arg2: tensor<3xf32>) {
  // expected-error @below {{needs one element type}}
  %0 = "mps.normalization"(%arg0, %arg1, %arg2) : (tensor<2x3xf32>, tensor<3xf16>, tensor<3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @too_many_parameters(%arg0: tensor<2x3xf32>, %arg1: tensor<3xf32>, %arg2: tensor<3xf32>, %arg3: tensor<3xf32>, %arg4: tensor<3xf32>, %arg5: tensor<3xf32>) {
  // expected-error @below {{takes at most gamma and beta}}
  %0 = "mps.normalization"(%arg0, %arg1, %arg2, %arg3, %arg4, %arg5) : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @gamma_is_larger(%arg0: tensor<1x3xf32>, %arg1: tensor<4x3xf32>, %arg2: tensor<3xf32>) {
  %c0 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{cannot broadcast [4, 3] to [1, 3]}}
  %0 = "mps.layer_norm"(%arg0, %c0, %arg1, %arg2) : (tensor<1x3xf32>, tensor<1xsi32>, tensor<4x3xf32>, tensor<3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @axis_out_of_range(%arg0: tensor<2x3xf32>) {
  %c0 = "mps.constant"() <{value = dense<[2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{axis 2 is out of range for rank 2}}
  %0 = "mps.instance_norm"(%arg0, %c0) : (tensor<2x3xf32>, tensor<1xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @too_many_statistics(%arg0: tensor<2x3xf32>, %arg1: tensor<3xf32>, %arg2: tensor<3xf32>, %arg3: tensor<3xf32>, %arg4: tensor<3xf32>, %arg5: tensor<3xf32>) {
  %c0 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{takes at most gamma, beta, mean and variance}}
  %0 = "mps.instance_norm"(%arg0, %c0, %arg1, %arg2, %arg3, %arg4, %arg5) : (tensor<2x3xf32>, tensor<1xsi32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @gradient_shape(%arg0: tensor<1x3xf32>, %arg1: tensor<2x3xf32>, %arg2: tensor<3xf32>, %arg3: tensor<3xf32>, %arg4: tensor<3xf32>, %arg5: tensor<3xf32>, %arg6: tensor<3xf32>) {
  %c0 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{[2, 3]}}
  %0 = "mps.normalization_gradient"(%arg0, %arg1, %arg2, %arg3, %arg4, %arg5, %arg6, %c0) : (tensor<1x3xf32>, tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<1xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @mean_shape(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>, %arg2: tensor<2xf32>, %arg3: tensor<3xf32>) {
  %c0 = "mps.constant"() <{value = dense<[0]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{cannot broadcast [2] to [2, 3]}}
  %0 = "mps.normalization_gamma_gradient"(%arg0, %arg1, %arg2, %arg3, %c0) : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>, tensor<3xf32>, tensor<1xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @negative_axis_out_of_range(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>) {
  %c0 = "mps.constant"() <{value = dense<[-3]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{axis -3 is out of range}}
  %0 = "mps.normalization_beta_gradient"(%arg0, %arg1, %c0) : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<1xsi32>) -> tensor<*xf32>
  return
}
