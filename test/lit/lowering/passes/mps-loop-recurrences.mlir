// RUN: mps-opt %s --mps-loop-recurrences | FileCheck %s

// The inputs of all steps are projected before the loop, and each step writes
// its row of the result in place.
// CHECK-LABEL: func.func @long
// CHECK: "mps.matmul"{{.*}} -> tensor<100x4xf32>
// CHECK: %[[ALL:.*]] = "mps.variable_from_tensor"{{.*}} -> tensor<100x1x4xf32>
// CHECK: "mps.for"
// CHECK:   "mps.matmul"{{.*}} -> tensor<1x4xf32>
// CHECK-NOT: "mps.matmul"
// CHECK:   "mps.assign_variable"(%[[ALL]],
// CHECK:   "mps.yield"
// CHECK: "mps.read_variable"(%[[ALL]])
func.func @long(%x: tensor<100x1x3xf32>, %r: tensor<4x4xf32>, %w: tensor<4x3xf32>) -> tensor<?x1x4xf32> {
  %y = "mps.singlegate_rnn"(%x, %r, %w) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0>}>
      : (tensor<100x1x3xf32>, tensor<4x4xf32>, tensor<4x3xf32>) -> tensor<?x1x4xf32>
  return %y : tensor<?x1x4xf32>
}

// CHECK-LABEL: func.func @short
// CHECK-NEXT: "mps.singlegate_rnn"
func.func @short(%x: tensor<32x1x4xf32>, %r: tensor<4x4xf32>) -> tensor<?x1x4xf32> {
  %y = "mps.singlegate_rnn"(%x, %r) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0>}>
      : (tensor<32x1x4xf32>, tensor<4x4xf32>) -> tensor<?x1x4xf32>
  return %y : tensor<?x1x4xf32>
}

// A gradient takes one loop forward and one back.
// CHECK-LABEL: func.func @gradient
// CHECK-COUNT-2: "mps.for"
// CHECK-NOT: "mps.singlegate_rnn_gradient"
func.func @gradient(%x: tensor<?x?x4xf32>, %r: tensor<4x4xf32>) -> (tensor<?x?x4xf32>, tensor<4x4xf32>) {
  %y:2 = "mps.singlegate_rnn_gradient"(%x, %r, %x, %x) <{operandSegmentSizes = array<i32: 1, 1, 1, 1, 0, 0, 0, 0, 0>}>
      : (tensor<?x?x4xf32>, tensor<4x4xf32>, tensor<?x?x4xf32>, tensor<?x?x4xf32>) -> (tensor<?x?x4xf32>, tensor<4x4xf32>)
  return %y#0, %y#1 : tensor<?x?x4xf32>, tensor<4x4xf32>
}
