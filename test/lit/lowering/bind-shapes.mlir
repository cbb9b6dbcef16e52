// RUN: mps-opt %s --mps-bind-shapes=shapes=2x3,3x7 | FileCheck %s
// RUN: not mps-opt %s --mps-bind-shapes=shapes=2x3,4x7 2>&1 | FileCheck %s --check-prefix=CLASH
// RUN: not mps-opt %s --mps-bind-shapes 2>&1 | FileCheck %s --check-prefix=UNBOUND

// CHECK: func.func @main(%arg0: tensor<2x3xf32>, %arg1: tensor<3x7xf32>) -> tensor<2x7xf32>
// CLASH: the inner extents 3 and 4 differ
// UNBOUND: needs a shape for argument 0
func.func @main(%a: tensor<?x?xf32>, %b: tensor<*xf32>) -> tensor<?x?xf32> {
  %c = "mps.matmul"(%a, %b) : (tensor<?x?xf32>, tensor<*xf32>) -> tensor<?x?xf32>
  return %c : tensor<?x?xf32>
}
