// RUN: mps-opt %s --split-input-file --verify-diagnostics

func.func @not_square(%arg0: tensor<2x3xf32>) {
  // expected-error @below {{needs square matrices, but has [2, 3]}}
  %0 = "mps.matrix_inverse"(%arg0) : (tensor<2x3xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @row_lengths(%arg0: tensor<2x3xui8>, %arg1: tensor<2x4xui8>) {
  // expected-error @below {{needs rows of one length}}
  %0 = "mps.hamming_distance"(%arg0, %arg1) : (tensor<2x3xui8>, tensor<2x4xui8>) -> tensor<*xui32>
  return
}

// -----

func.func @not_a_matrix(%arg0: tensor<3xf32>, %arg1: tensor<3xsi32>, %arg2: tensor<3xsi32>) {
  %c0 = "mps.constant"() <{value = dense<[2, 2, 2]> : tensor<3xsi32>}> : () -> tensor<3xsi32>
  // expected-error @below {{needs the shape of a matrix}}
  %0 = "mps.sparse_tensor"(%arg0, %arg1, %arg2, %c0) : (tensor<3xf32>, tensor<3xsi32>, tensor<3xsi32>, tensor<3xsi32>) -> tensor<*xf32>
  return
}

// -----

func.func @too_few_starts(%arg0: tensor<3xf32>, %arg1: tensor<3xsi32>, %arg2: tensor<4xsi32>) {
  %c0 = "mps.constant"() <{value = dense<[4, 2]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  // expected-error @below {{[5]}}
  %0 = "mps.sparse_tensor"(%arg0, %arg1, %arg2, %c0) <{storage_type = #mps.sparse_storage<CSR>}> : (tensor<3xf32>, tensor<3xsi32>, tensor<4xsi32>, tensor<2xsi32>) -> tensor<*xf32>
  return
}
