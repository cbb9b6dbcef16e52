// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @accepts_broadcast_across_ranks(%arg0: tensor<2x1x3x?xf16>, %arg1: tensor<7x5x4xf16>) {
  %0 = "mps.matmul"(%arg0, %arg1) <{transpose_rhs = true}> : (tensor<2x1x3x?xf16>, tensor<7x5x4xf16>) -> tensor<2x7x3x5xf16>
  return
}

// -----

func.func @inner_extents_differ(%arg0: tensor<2x3xf32>, %arg1: tensor<4x5xf32>) {
  // expected-error @below {{the inner extents 3 and 4 differ}}
  %0 = "mps.matmul"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<4x5xf32>) -> tensor<2x5xf32>
  return
}

// -----

func.func @inner_extents_differ_once_transposed(%arg0: tensor<2x3xf32>, %arg1: tensor<3x5xf32>) {
  // expected-error @below {{the inner extents 2 and 3 differ}}
  %0 = "mps.matmul"(%arg0, %arg1) <{transpose_lhs = true}> : (tensor<2x3xf32>, tensor<3x5xf32>) -> tensor<3x5xf32>
  return
}

// -----

func.func @batch_broadcasts_only_from_one(%arg0: tensor<16x2x3xf32>, %arg1: tensor<8x3x5xf32>) {
  // expected-error @below {{cannot broadcast [16] with [8]}}
  %0 = "mps.matmul"(%arg0, %arg1) : (tensor<16x2x3xf32>, tensor<8x3x5xf32>) -> tensor<16x2x5xf32>
  return
}

// -----

func.func @vector_operand(%arg0: tensor<3xf32>, %arg1: tensor<3x5xf32>) {
  // expected-error @below {{needs operands of rank 2 or more}}
  %0 = "mps.matmul"(%arg0, %arg1) : (tensor<3xf32>, tensor<3x5xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @integers(%arg0: tensor<2x3xsi32>, %arg1: tensor<3x5xsi32>) {
  // expected-error @below {{operand #0 must be tensor of f16, bf16, f32 or f64}}
  %0 = "mps.matmul"(%arg0, %arg1) : (tensor<2x3xsi32>, tensor<3x5xsi32>) -> tensor<2x5xsi32>
  return
}

// -----

func.func @mixed_types(%arg0: tensor<2x3xf32>, %arg1: tensor<3x5xf16>) {
  // expected-error @below {{requires the same element type for all operands}}
  %0 = "mps.matmul"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<3x5xf16>) -> tensor<2x5xf32>
  return
}

// -----

func.func @wrong_result(%arg0: tensor<2x3xf32>, %arg1: tensor<3x5xf32>) {
  // expected-error @below {{declares the result 'tensor<5x2xf32>', but its operands give 'tensor<2x5xf32>'}}
  %0 = "mps.matmul"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<3x5xf32>) -> tensor<5x2xf32>
  return
}
