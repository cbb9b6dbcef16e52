// RUN: mps-opt %s --split-input-file --mps-conversion-pipeline --mps-outline-kernels \
// RUN:   --mps-fuse-epilogues --mps-fuse-attention | FileCheck %s

// The mask and each rounding to f16 are epilogues of the one call.
// CHECK-LABEL: func.func @rounded
// CHECK: %[[Q:.*]] = sched.kernel_call @kernel_0(%arg0)
// CHECK-NEXT: %[[Y:.*]] = sched.primitive_call #sched.attention<transpose_keys = true,
// CHECK-SAME: scores = @epilogue_0, weights = @weights_epilogue_0, output = @epilogue_1>(%[[Q]], %arg1, %arg2, %arg3)
// CHECK-NEXT: return %[[Y]]
// CHECK-NOT: @kernel_1
!q = tensor<8x16xf16>
!k = tensor<32x16xf16>
!s = tensor<8x32xf16>
func.func @rounded(%q: !q, %k: !k, %v: !k, %mask: !s) -> !q {
  %last = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %0 = "mps.matmul"(%q, %k) <{transpose_rhs = true}> : (!q, !k) -> !s
  %1 = "mps.add"(%0, %mask) : (!s, !s) -> !s
  %2 = "mps.softmax"(%1, %last) : (!s, tensor<si32>) -> !s
  %3 = "mps.matmul"(%2, %v) : (!s, !k) -> !q
  return %3 : !q
}

// -----

// Weights that the caller wants must reach memory, and a softmax over the
// queries needs them all.
// CHECK-LABEL: func.func @left_alone
// CHECK-NOT: #sched.attention
// CHECK-COUNT-2: #sched.softmax
// CHECK-NOT: #sched.attention
!x = tensor<32x32xf32>
func.func @left_alone(%q: !x, %k: !x, %v: !x) -> (!x, !x, !x) {
  %first = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %last = "mps.constant"() <{value = dense<1> : tensor<si32>}> : () -> tensor<si32>
  %0 = "mps.matmul"(%q, %k) : (!x, !x) -> !x
  %1 = "mps.softmax"(%0, %last) : (!x, tensor<si32>) -> !x
  %2 = "mps.matmul"(%1, %v) : (!x, !x) -> !x
  %3 = "mps.matmul"(%k, %q) : (!x, !x) -> !x
  %4 = "mps.softmax"(%3, %first) : (!x, tensor<si32>) -> !x
  %5 = "mps.matmul"(%4, %v) : (!x, !x) -> !x
  return %1, %2, %5 : !x, !x, !x
}
