// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @accepts_negative_axis(%arg0: tensor<2x3xf16>) {
  %0 = "mps.constant"() <{value = dense<[-2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  %1 = "mps.softmax"(%arg0, %0) : (tensor<2x3xf16>, tensor<1xsi32>) -> tensor<2x3xf16>
  return
}

// -----

func.func @accepts_run_time_axis(%arg0: tensor<2x3xf16>, %arg1: tensor<si32>) {
  %0 = "mps.softmax"(%arg0, %arg1) : (tensor<2x3xf16>, tensor<si32>) -> tensor<2x3xf16>
  return
}

// -----

func.func @sigmoid_of_integers(%arg0: tensor<2xsi32>) {
  // expected-error @below {{operand #0 must be tensor of f16, bf16, f32 or f64 values}}
  %0 = "mps.sigmoid"(%arg0) : (tensor<2xsi32>) -> tensor<2xsi32>
  return
}

// -----

func.func @swish_changes_type(%arg0: tensor<2xf16>) {
  // expected-error @below {{requires the same element type for all operands}}
  %0 = "mps.swish"(%arg0) : (tensor<2xf16>) -> tensor<2xf32>
  return
}

// -----

func.func @gelu_changes_shape(%arg0: tensor<2xf32>) {
  // expected-error @below {{declares the result 'tensor<3xf32>', but its operands give 'tensor<2xf32>'}}
  %0 = "mps.gelu"(%arg0) : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @softmax_axis_too_high(%arg0: tensor<2x3xf32>) {
  %0 = "mps.constant"() <{value = dense<2> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{axis 2 is out of range for rank 2}}
  %1 = "mps.softmax"(%arg0, %0) : (tensor<2x3xf32>, tensor<si32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @softmax_axis_too_low(%arg0: tensor<2x3xf32>) {
  %0 = "mps.constant"() <{value = dense<-3> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{axis -3 is out of range for rank 2}}
  %1 = "mps.softmax"(%arg0, %0) : (tensor<2x3xf32>, tensor<si32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @softmax_over_two_axes(%arg0: tensor<2x3xf32>) {
  %0 = "mps.constant"() <{value = dense<[0, 1]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{needs one axis, but has 2}}
  %1 = "mps.softmax"(%arg0, %0) : (tensor<2x3xf32>, tensor<2xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @softmax_changes_type(%arg0: tensor<2xf16>) {
  %0 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{declares the result 'tensor<2xf32>', but its operands give 'tensor<2xf16>'}}
  %1 = "mps.softmax"(%arg0, %0) : (tensor<2xf16>, tensor<si32>) -> tensor<2xf32>
  return
}

// -----

func.func @bad_relu(%arg0: tensor<2x3xsi32>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.relu"(%arg0) : (tensor<2x3xsi32>) -> tensor<2x3xsi32>
  return
}

// -----

func.func @bad_relu_gradient(%arg0: tensor<2x3xf32>, %arg1: tensor<2xf32>) {
  // expected-error @below {{cannot broadcast}}
  %0 = "mps.relu_gradient"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_leaky_relu(%arg0: tensor<2x3xf32>, %arg1: tensor<2xf32>) {
  // expected-error @below {{cannot broadcast}}
  %0 = "mps.leaky_relu"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_sigmoid_gradient(%arg0: tensor<2x3xf32>, %arg1: tensor<2xf32>) {
  // expected-error @below {{cannot broadcast}}
  %0 = "mps.sigmoid_gradient"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_leaky_relu_gradient(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>, %arg2: tensor<2xf32>) {
  // expected-error @below {{cannot broadcast}}
  %0 = "mps.leaky_relu_gradient"(%arg0, %arg1, %arg2) : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_softmax_gradient(%arg0: tensor<3xf32>, %arg1: tensor<2x3xf32>) {
  %c2 = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{the gradient must have the shape [2, 3]}}
  %0 = "mps.softmax_gradient"(%arg0, %arg1, %c2) : (tensor<3xf32>, tensor<2x3xf32>, tensor<si32>) -> tensor<2x3xf32>
  return
}
