// RUN: mps-opt %s --mps-graph-pipeline --mps-conversion-pipeline --mps-schedule-pipeline | FileCheck %s

// Each reshape of a permuted tensor divides the indices once more. Fusion stops
// at four divisions, so these six take two steps, and not one or six.
// CHECK: func.func @run()
// CHECK-COUNT-2: sched.launch
// CHECK-NOT: sched.launch
func.func @shuffles(%x: tensor<5x7xf32>) -> tensor<5x7xf32> {
  %swap = "mps.constant"() <{value = dense<[1, 0]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %shape = "mps.constant"() <{value = dense<[5, 7]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %p0 = "mps.permute"(%x, %swap) : (tensor<5x7xf32>, tensor<2xsi32>) -> tensor<7x5xf32>
  %r0 = "mps.reshape"(%p0, %shape) : (tensor<7x5xf32>, tensor<2xsi32>) -> tensor<5x7xf32>
  %p1 = "mps.permute"(%r0, %swap) : (tensor<5x7xf32>, tensor<2xsi32>) -> tensor<7x5xf32>
  %r1 = "mps.reshape"(%p1, %shape) : (tensor<7x5xf32>, tensor<2xsi32>) -> tensor<5x7xf32>
  %p2 = "mps.permute"(%r1, %swap) : (tensor<5x7xf32>, tensor<2xsi32>) -> tensor<7x5xf32>
  %r2 = "mps.reshape"(%p2, %shape) : (tensor<7x5xf32>, tensor<2xsi32>) -> tensor<5x7xf32>
  %p3 = "mps.permute"(%r2, %swap) : (tensor<5x7xf32>, tensor<2xsi32>) -> tensor<7x5xf32>
  %r3 = "mps.reshape"(%p3, %shape) : (tensor<7x5xf32>, tensor<2xsi32>) -> tensor<5x7xf32>
  %p4 = "mps.permute"(%r3, %swap) : (tensor<5x7xf32>, tensor<2xsi32>) -> tensor<7x5xf32>
  %r4 = "mps.reshape"(%p4, %shape) : (tensor<7x5xf32>, tensor<2xsi32>) -> tensor<5x7xf32>
  %p5 = "mps.permute"(%r4, %swap) : (tensor<5x7xf32>, tensor<2xsi32>) -> tensor<7x5xf32>
  %r5 = "mps.reshape"(%p5, %shape) : (tensor<7x5xf32>, tensor<2xsi32>) -> tensor<5x7xf32>
  return %r5 : tensor<5x7xf32>
}
