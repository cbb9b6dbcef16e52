// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @feature_counts(%arg0: tensor<1x2x3x4xf32>, %arg1: tensor<1x2x5x8xf32>, %arg2: tensor<1x2x5x4xf32>) {
  // expected-error @below {{cannot match queries [1, 2, 3, 4], keys [1, 2, 5, 8]}}
  %0 = "mps.sdpa"(%arg0, %arg1, %arg2) : (tensor<1x2x3x4xf32>, tensor<1x2x5x8xf32>, tensor<1x2x5x4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @head_counts(%arg0: tensor<1x3x3x4xf32>, %arg1: tensor<1x2x5x4xf32>, %arg2: tensor<1x2x5x4xf32>) {
  // expected-error @below {{cannot broadcast [1, 3] with [1, 2]}}
  %0 = "mps.sdpa"(%arg0, %arg1, %arg2) : (tensor<1x3x3x4xf32>, tensor<1x2x5x4xf32>, tensor<1x2x5x4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @mask_and_causal(%arg0: tensor<1x2x3x4xf32>, %arg1: tensor<1x2x3x4xf32>, %arg2: tensor<1x2x3x4xf32>, %arg3: tensor<3x3xf32>) {
  // expected-error @below {{cannot have both a mask and is_causal}}
  %0 = "mps.sdpa"(%arg0, %arg1, %arg2, %arg3) <{is_causal}> : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>, tensor<3x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @mask_shape(%arg0: tensor<1x2x3x4xf32>, %arg1: tensor<1x2x3x4xf32>, %arg2: tensor<1x2x3x4xf32>, %arg3: tensor<3x4xf32>) {
  // expected-error @below {{cannot broadcast [3, 4] to [1, 2, 3, 3]}}
  %0 = "mps.sdpa"(%arg0, %arg1, %arg2, %arg3) : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>, tensor<3x4xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @missing_sinks(%arg0: tensor<1x2x3x4xf32>, %arg1: tensor<1x2x3x4xf32>, %arg2: tensor<1x2x3x4xf32>) {
  // expected-error @below {{and then sinks under has_sinks}}
  %0 = "mps.sdpa"(%arg0, %arg1, %arg2) <{has_sinks}> : (tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>, tensor<1x2x3x4xf32>) -> tensor<*xf32>
  return
}
