// RUN: mps-opt %s --mps-expand-concats | FileCheck %s --implicit-check-not=tensor.concat

// The pieces go into one tensor that nothing has filled. The second starts
// after the 3 columns of the first, and both step over whole rows of 7.
// CHECK: #[[OFFSET:.*]] = affine_map<(d0, d1) -> (d0 * 7 + d1)>
// CHECK-LABEL: func.func @columns
// CHECK: %[[EMPTY:.*]] = tensor.empty() : tensor<2x7xf32>
// CHECK: affine.apply #[[OFFSET]]
// CHECK: %[[FIRST:.*]] = sched.scatter %arg0 into %[[EMPTY]][0 + %
// CHECK: affine.apply #[[OFFSET]]
// CHECK: %[[BOTH:.*]] = sched.scatter %arg1 into %[[FIRST]][3 + %
// CHECK-NEXT: return %[[BOTH]]
func.func @columns(%a: tensor<2x3xf32>, %b: tensor<2x4xf32>) -> tensor<2x7xf32> {
  %c = tensor.concat dim(1) %a, %b : (tensor<2x3xf32>, tensor<2x4xf32>) -> tensor<2x7xf32>
  return %c : tensor<2x7xf32>
}

// Other ops that move elements stay.
// CHECK-LABEL: func.func @slice
// CHECK-NEXT: %[[Y:.*]] = tensor.extract_slice %arg0
// CHECK-NEXT: return %[[Y]]
func.func @slice(%x: tensor<8xf32>) -> tensor<3xf32> {
  %y = tensor.extract_slice %x[2] [3] [1] : tensor<8xf32> to tensor<3xf32>
  return %y : tensor<3xf32>
}
