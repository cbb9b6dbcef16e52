// RUN: mps-opt %s --split-input-file --mps-plan-memory | FileCheck %s

// Three tensors of 256 bytes lie between the argument and the result. At most
// two are alive at once, so the third takes the place of the first.
// CHECK-LABEL: func.func @run() attributes {sched.arena_bytes = 512 : index}
// CHECK-NEXT: sched.buffer "argument" + 0
// CHECK-NEXT: sched.buffer "arena" + [[FIRST:[0-9]+]] :
// CHECK-NEXT: sched.launch @step
// CHECK-NEXT: sched.buffer "arena" + [[FIRST]] :
// CHECK-NEXT: sched.buffer "arena" + [[SECOND:[0-9]+]] :
// CHECK-NEXT: sched.launch @step
// CHECK-NEXT: sched.buffer "arena" + [[SECOND]] :
// CHECK-NEXT: sched.buffer "arena" + [[FIRST]] :
// CHECK-NEXT: sched.launch @step
// CHECK-NEXT: sched.buffer "arena" + [[FIRST]] :
// CHECK-NEXT: sched.buffer "result" + 0
// CHECK-NEXT: sched.launch @step
// CHECK-NEXT: return
func.func @main(%x: tensor<64xf32>) -> tensor<64xf32> {
  %0 = sched.kernel_call @step(%x) : (tensor<64xf32>) -> tensor<64xf32>
  %1 = sched.kernel_call @step(%0) : (tensor<64xf32>) -> tensor<64xf32>
  %2 = sched.kernel_call @step(%1) : (tensor<64xf32>) -> tensor<64xf32>
  %3 = sched.kernel_call @step(%2) : (tensor<64xf32>) -> tensor<64xf32>
  return %3 : tensor<64xf32>
}

// Kernels stay on tensors.
// CHECK: func.func private @step(tensor<64xf32>) -> tensor<64xf32>
func.func private @step(tensor<64xf32>) -> tensor<64xf32> attributes {sched.kernel}

// -----

// What depends on no argument is computed once, and kept as a constant.
// CHECK-LABEL: func.func @prepare() {{.*}}sched.constant_bytes = array<i64: 256>
// CHECK-NEXT: sched.buffer "weight"
// CHECK-NEXT: sched.buffer "constant" + 0
// CHECK-NEXT: sched.launch @step
// CHECK-NEXT: return
// CHECK: func.func @run() attributes {sched.arena_bytes = 0 : index}
// CHECK-NEXT: sched.buffer "argument" + 0
// CHECK-NEXT: sched.buffer "constant" + 0
// CHECK-NEXT: sched.buffer "result" + 0
// CHECK-NEXT: sched.launch @join
// CHECK-NEXT: return
func.func @main(%x: tensor<64xf32>) -> tensor<64xf32> {
  %w = sched.weight dense<1.0> : tensor<64xf32> as tensor<64xf32>
  %0 = sched.kernel_call @step(%w) : (tensor<64xf32>) -> tensor<64xf32>
  %1 = sched.kernel_call @join(%x, %0) : (tensor<64xf32>, tensor<64xf32>) -> tensor<64xf32>
  return %1 : tensor<64xf32>
}
func.func private @step(tensor<64xf32>) -> tensor<64xf32> attributes {sched.kernel}
func.func private @join(tensor<64xf32>, tensor<64xf32>) -> tensor<64xf32> attributes {sched.kernel}
