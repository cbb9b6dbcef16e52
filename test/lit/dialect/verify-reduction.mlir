// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @accepts_repeated_axes(%arg0: tensor<2x3xf32>) {
  %0 = "mps.constant"() <{value = dense<[1, -1]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %1 = "mps.reduction_mean"(%arg0, %0) : (tensor<2x3xf32>, tensor<2xsi32>) -> tensor<2xf32>
  return
}

// -----

func.func @accepts_no_axes(%arg0: tensor<2x3xsi8>) {
  %0 = "mps.reduction_mean"(%arg0) : (tensor<2x3xsi8>) -> tensor<si8>
  return
}

// -----

func.func @axis_out_of_range(%arg0: tensor<2x3xf32>) {
  %0 = "mps.constant"() <{value = dense<[2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{axis 2 is out of range for rank 2}}
  %1 = "mps.reduction_mean"(%arg0, %0) : (tensor<2x3xf32>, tensor<1xsi32>) -> tensor<2xf32>
  return
}

// -----

func.func @keeps_dims_unasked(%arg0: tensor<2x3xf32>) {
  %0 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{declares the result 'tensor<2x1xf32>', but its operands give 'tensor<2xf32>'}}
  %1 = "mps.reduction_mean"(%arg0, %0) : (tensor<2x3xf32>, tensor<1xsi32>) -> tensor<2x1xf32>
  return
}

// -----

func.func @drops_kept_dims(%arg0: tensor<2x3xf32>) {
  %0 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{declares the result 'tensor<2xf32>', but its operands give 'tensor<2x1xf32>'}}
  %1 = "mps.reduction_mean"(%arg0, %0) <{keep_dims}> : (tensor<2x3xf32>, tensor<1xsi32>) -> tensor<2xf32>
  return
}

// -----

func.func @float_axes(%arg0: tensor<2x3xf32>, %arg1: tensor<1xf32>) {
  // expected-error @below {{operand #1 must be tensor of signed or unsigned}}
  %0 = "mps.reduction_mean"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<1xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @mean_of_booleans(%arg0: tensor<2xi1>) {
  // expected-error @below {{operand #0 must be tensor of}}
  %0 = "mps.reduction_mean"(%arg0) : (tensor<2xi1>) -> tensor<i1>
  return
}

// -----

func.func @bad_reduction_sum(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{axis 2 is out of range for rank 2}}
  %0 = "mps.reduction_sum"(%arg0, %c1) : (tensor<2x3xf32>, tensor<1xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_reduction_product(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{axis 2 is out of range for rank 2}}
  %0 = "mps.reduction_product"(%arg0, %c1) : (tensor<2x3xf32>, tensor<1xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_reduction_max(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{axis 2 is out of range for rank 2}}
  %0 = "mps.reduction_max"(%arg0, %c1) : (tensor<2x3xf32>, tensor<1xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_reduction_min(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{axis 2 is out of range for rank 2}}
  %0 = "mps.reduction_min"(%arg0, %c1) : (tensor<2x3xf32>, tensor<1xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_reduction_and(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{axis 2 is out of range for rank 2}}
  %0 = "mps.reduction_and"(%arg0, %c1) : (tensor<2x3xf32>, tensor<1xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_reduction_or(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[2]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{axis 2 is out of range for rank 2}}
  %0 = "mps.reduction_or"(%arg0, %c1) : (tensor<2x3xf32>, tensor<1xsi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_reduction_variance(%arg0: tensor<2x3xf32>, %arg2: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[1]> : tensor<1xsi32>}> : () -> tensor<1xsi32>
  // expected-error @below {{the mean must have the shape [2, 1]}}
  %0 = "mps.reduction_variance"(%arg0, %c1, %arg2) <{operandSegmentSizes = array<i32: 1, 1, 1>}> : (tensor<2x3xf32>, tensor<1xsi32>, tensor<2x3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @bad_reduction_argmax(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[0, 1]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{needs one axis}}
  %0 = "mps.reduction_argmax"(%arg0, %c1) : (tensor<2x3xf32>, tensor<2xsi32>) -> tensor<si32>
  return
}

// -----

func.func @bad_reduction_argmin(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<[0, 1]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{needs one axis}}
  %0 = "mps.reduction_argmin"(%arg0, %c1) : (tensor<2x3xf32>, tensor<2xsi32>) -> tensor<si32>
  return
}

// -----

func.func @bad_cumulative_sum(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<2> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{axis 2 is out of range for rank 2}}
  %0 = "mps.cumulative_sum"(%arg0, %c1) : (tensor<2x3xf32>, tensor<si32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_cumulative_product(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<2> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{axis 2 is out of range for rank 2}}
  %0 = "mps.cumulative_product"(%arg0, %c1) : (tensor<2x3xf32>, tensor<si32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_cumulative_maximum(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<2> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{axis 2 is out of range for rank 2}}
  %0 = "mps.cumulative_maximum"(%arg0, %c1) : (tensor<2x3xf32>, tensor<si32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bad_cumulative_minimum(%arg0: tensor<2x3xf32>) {
  %c1 = "mps.constant"() <{value = dense<2> : tensor<si32>}> : () -> tensor<si32>
  // expected-error @below {{axis 2 is out of range for rank 2}}
  %0 = "mps.cumulative_minimum"(%arg0, %c1) : (tensor<2x3xf32>, tensor<si32>) -> tensor<2x3xf32>
  return
}
