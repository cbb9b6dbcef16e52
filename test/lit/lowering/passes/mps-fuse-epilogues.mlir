// RUN: mps-opt %s --split-input-file --mps-conversion-pipeline --mps-outline-kernels --mps-fuse-epilogues | FileCheck %s

// The matmul takes over the kernel's other input. The sums are the epilogue's
// argument 0, and have 32 columns.
// CHECK-LABEL: func.func @bias
// CHECK-NEXT: %[[Y:.*]] = sched.primitive_call #sched.matmul<>(%arg0, %arg1, %arg2) {epilogue = @epilogue_0, sums_type = tensor<8x32xf32>}
// CHECK-NEXT: return %[[Y]]
// CHECK-NOT: @kernel
// CHECK: func.func private @epilogue_0({{.*}} {sched.epilogue = [0, 32]
// CHECK: arith.addf
func.func @bias(%x: tensor<8x4xf32>, %w: tensor<4x32xf32>, %bias: tensor<1x32xf32>) -> tensor<8x32xf32> {
  %0 = "mps.matmul"(%x, %w) : (tensor<8x4xf32>, tensor<4x32xf32>) -> tensor<8x32xf32>
  %1 = "mps.add"(%0, %bias) : (tensor<8x32xf32>, tensor<1x32xf32>) -> tensor<8x32xf32>
  return %1 : tensor<8x32xf32>
}

// -----

// Sums that something else reads must reach memory.
// CHECK-LABEL: func.func @shared
// CHECK-NOT: epilogue
// CHECK: sched.kernel_call @kernel_0
func.func @shared(%x: tensor<8x4xf32>, %w: tensor<4x32xf32>) -> (tensor<8x32xf32>, tensor<8x32xf32>) {
  %0 = "mps.matmul"(%x, %w) : (tensor<8x4xf32>, tensor<4x32xf32>) -> tensor<8x32xf32>
  %1 = "mps.negative"(%0) : (tensor<8x32xf32>) -> tensor<8x32xf32>
  return %0, %1 : tensor<8x32xf32>, tensor<8x32xf32>
}

// -----

// This kernel reads sums from other tiles than the one that it writes.
// CHECK-LABEL: func.func @transposed
// CHECK-NOT: epilogue
// CHECK: sched.kernel_call @kernel_0
func.func @transposed(%x: tensor<32x4xf32>, %w: tensor<4x32xf32>) -> tensor<32x32xf32> {
  %swap = "mps.constant"() <{value = dense<[1, 0]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %0 = "mps.matmul"(%x, %w) : (tensor<32x4xf32>, tensor<4x32xf32>) -> tensor<32x32xf32>
  %1 = "mps.permute"(%0, %swap) : (tensor<32x32xf32>, tensor<2xsi32>) -> tensor<32x32xf32>
  %2 = "mps.negative"(%1) : (tensor<32x32xf32>) -> tensor<32x32xf32>
  return %2 : tensor<32x32xf32>
}
