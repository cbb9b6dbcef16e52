// RUN: mps-opt %s --split-input-file --mps-conversion-pipeline --mps-outline-kernels | FileCheck %s

// A chain is one kernel, and the same chain on other data calls it again.
// CHECK-LABEL: func.func @chains
// CHECK-NEXT: %[[A:.*]] = sched.kernel_call @kernel_0(%arg0)
// CHECK-NEXT: %[[B:.*]] = sched.kernel_call @kernel_0(%arg1)
// CHECK-NEXT: return %[[A]], %[[B]]
// CHECK: func.func private @kernel_0({{.*}} attributes {sched.kernel}
// CHECK: arith.mulf
// CHECK: arith.negf
// CHECK-NOT: func.func private
func.func @chains(%a: tensor<8xf32>, %b: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %0 = "mps.square"(%a) : (tensor<8xf32>) -> tensor<8xf32>
  %1 = "mps.negative"(%0) : (tensor<8xf32>) -> tensor<8xf32>
  %2 = "mps.square"(%b) : (tensor<8xf32>) -> tensor<8xf32>
  %3 = "mps.negative"(%2) : (tensor<8xf32>) -> tensor<8xf32>
  return %1, %3 : tensor<8xf32>, tensor<8xf32>
}

// -----

// Fused into the sum, each tanh would be computed once for every row.
// CHECK-LABEL: func.func @broadcast
// CHECK-NEXT: %[[ROW:.*]] = sched.kernel_call @kernel_0(%arg1) : (tensor<64xf32>)
// CHECK: sched.kernel_call @kernel_1(%arg0, %{{.*}}) {{.*}} -> tensor<64x64xf32>
func.func @broadcast(%x: tensor<64x64xf32>, %row: tensor<64xf32>) -> tensor<64x64xf32> {
  %0 = "mps.tanh"(%row) : (tensor<64xf32>) -> tensor<64xf32>
  %1 = "mps.add"(%x, %0) : (tensor<64x64xf32>, tensor<64xf32>) -> tensor<64x64xf32>
  return %1 : tensor<64x64xf32>
}

// -----

// A primitive stays a call, and consecutive elements need no kernel.
// CHECK-LABEL: func.func @no_kernel
// CHECK-NEXT: %[[MATRIX:.*]] = sched.view %arg0[0] : tensor<16xf32> to tensor<4x4xf32>
// CHECK-NEXT: %[[Y:.*]] = sched.primitive_call #sched.matmul<>(%[[MATRIX]], %arg1)
// CHECK-NEXT: return %[[Y]]
// CHECK-NOT: func.func
func.func @no_kernel(%x: tensor<16xf32>, %w: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %shape = "mps.constant"() <{value = dense<4> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %0 = "mps.reshape"(%x, %shape) : (tensor<16xf32>, tensor<2xsi32>) -> tensor<4x4xf32>
  %1 = "mps.matmul"(%0, %w) : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
  return %1 : tensor<4x4xf32>
}
