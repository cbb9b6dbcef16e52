// RUN: mps-opt %s --split-input-file --mps-conversion-pipeline --mps-outline-kernels --mps-call-transposes | FileCheck %s

// The rows and columns of the image stay together, so they count as one axis.
// The kernel goes.
// CHECK-LABEL: func.func @channels_last
// CHECK-NEXT: sched.primitive_call #sched.transpose<shape = [1600, 3], strides = [1, 1600], offset = [0]>(%arg0)
// CHECK-NOT: kernel
func.func @channels_last(%x: tensor<3x40x40xf32>) -> tensor<40x40x3xf32> {
  %order = "mps.constant"() <{value = dense<[1, 2, 0]> : tensor<3xsi32>}> : () -> tensor<3xsi32>
  %y = "mps.permute"(%x, %order) : (tensor<3x40x40xf32>, tensor<3xsi32>) -> tensor<40x40x3xf32>
  return %y : tensor<40x40x3xf32>
}

// -----

// Kernels stay for a small matrix, for bytes, for rows that move whole, and
// where there is arithmetic too.
// CHECK-LABEL: func.func @others
// CHECK-COUNT-4: sched.kernel_call
// CHECK-NEXT: return
func.func @others(%small: tensor<8x8xf32>, %bytes: tensor<64x64xsi8>, %rows: tensor<64x64x64xf32>, %x: tensor<64x64xf32>)
    -> (tensor<8x8xf32>, tensor<64x64xsi8>, tensor<64x64x64xf32>, tensor<64x64xf32>) {
  %swap = "mps.constant"() <{value = dense<[1, 0]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %outer = "mps.constant"() <{value = dense<[1, 0, 2]> : tensor<3xsi32>}> : () -> tensor<3xsi32>
  %0 = "mps.permute"(%small, %swap) : (tensor<8x8xf32>, tensor<2xsi32>) -> tensor<8x8xf32>
  %1 = "mps.permute"(%bytes, %swap) : (tensor<64x64xsi8>, tensor<2xsi32>) -> tensor<64x64xsi8>
  %2 = "mps.permute"(%rows, %outer) : (tensor<64x64x64xf32>, tensor<3xsi32>) -> tensor<64x64x64xf32>
  %3 = "mps.permute"(%x, %swap) : (tensor<64x64xf32>, tensor<2xsi32>) -> tensor<64x64xf32>
  %4 = "mps.negative"(%3) : (tensor<64x64xf32>) -> tensor<64x64xf32>
  return %0, %1, %2, %4 : tensor<8x8xf32>, tensor<64x64xsi8>, tensor<64x64x64xf32>, tensor<64x64xf32>
}
