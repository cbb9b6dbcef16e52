// RUN: mps-opt %s --mps-share-heads | FileCheck %s

// Two heads of keys serve six of queries. The queries are grouped in threes,
// and the keys get an axis of extent 1 that broadcasts over each group.
// CHECK-LABEL: func.func @broadcast
// CHECK: %[[HEADS:.*]] = "mps.reshape"(%arg1, {{.*}} -> tensor<2x5x8xf32>
// CHECK: %[[Q:.*]] = "mps.reshape"(%arg0, {{.*}} -> tensor<2x3x4x8xf32>
// CHECK: %[[K:.*]] = "mps.reshape"(%[[HEADS]], {{.*}} -> tensor<2x1x5x8xf32>
// CHECK: %[[SCORES:.*]] = "mps.matmul"(%[[Q]], %[[K]]) {{.*}}transpose_rhs = true{{.*}} -> tensor<2x3x4x5xf32>
// CHECK: %[[Y:.*]] = "mps.reshape"(%[[SCORES]], {{.*}} -> tensor<6x4x5xf32>
// CHECK-NEXT: return %[[Y]]
func.func @broadcast(%q: tensor<6x4x8xf32>, %k: tensor<2x1x5x8xf32>) -> tensor<6x4x5xf32> {
  %grouped = "mps.constant"() <{value = dense<[2, 3, 5, 8]> : tensor<4xsi32>}> : () -> tensor<4xsi32>
  %merged = "mps.constant"() <{value = dense<[6, 5, 8]> : tensor<3xsi32>}> : () -> tensor<3xsi32>
  %0 = "mps.broadcast_to"(%k, %grouped) : (tensor<2x1x5x8xf32>, tensor<4xsi32>) -> tensor<2x3x5x8xf32>
  %1 = "mps.reshape"(%0, %merged) : (tensor<2x3x5x8xf32>, tensor<3xsi32>) -> tensor<6x5x8xf32>
  %2 = "mps.matmul"(%q, %1) <{transpose_rhs = true}> : (tensor<6x4x8xf32>, tensor<6x5x8xf32>) -> tensor<6x4x5xf32>
  return %2 : tensor<6x4x5xf32>
}

// A gather can repeat heads too. A cast after it is done on the two heads.
// CHECK-LABEL: func.func @gather
// CHECK: %[[HEADS:.*]] = "mps.cast"(%arg1) {{.*}} -> tensor<2x1x1xf32>
// CHECK: %[[V:.*]] = "mps.reshape"(%[[HEADS]], {{.*}} -> tensor<2x1x1x1xf32>
// CHECK: "mps.matmul"(%{{.*}}, %[[V]]) {{.*}} -> tensor<2x2x3x1xf32>
func.func @gather(%p: tensor<4x3x1xf32>, %v: tensor<2x1x1xf16>) -> tensor<4x3x1xf32> {
  %axis = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %heads = "mps.constant"() <{value = dense<[[[0]], [[0]], [[1]], [[1]]]> : tensor<4x1x1xsi32>}> : () -> tensor<4x1x1xsi32>
  %0 = "mps.gather_along_axis"(%v, %heads, %axis) : (tensor<2x1x1xf16>, tensor<4x1x1xsi32>, tensor<si32>) -> tensor<4x1x1xf16>
  %1 = "mps.cast"(%0) <{resultElementType = f32}> : (tensor<4x1x1xf16>) -> tensor<4x1x1xf32>
  %2 = "mps.matmul"(%p, %1) : (tensor<4x3x1xf32>, tensor<4x1x1xf32>) -> tensor<4x3x1xf32>
  return %2 : tensor<4x3x1xf32>
}

// Heads that alternate form no groups.
// CHECK-LABEL: func.func @alternating
// CHECK: %[[V:.*]] = "mps.gather_along_axis"
// CHECK-NEXT: %[[Y:.*]] = "mps.matmul"(%arg0, %[[V]])
// CHECK-NEXT: return %[[Y]]
func.func @alternating(%p: tensor<4x3x1xf32>, %v: tensor<2x1x1xf32>) -> tensor<4x3x1xf32> {
  %axis = "mps.constant"() <{value = dense<0> : tensor<si32>}> : () -> tensor<si32>
  %heads = "mps.constant"() <{value = dense<[[[0]], [[1]], [[0]], [[1]]]> : tensor<4x1x1xsi32>}> : () -> tensor<4x1x1xsi32>
  %0 = "mps.gather_along_axis"(%v, %heads, %axis) : (tensor<2x1x1xf32>, tensor<4x1x1xsi32>, tensor<si32>) -> tensor<4x1x1xf32>
  %1 = "mps.matmul"(%p, %0) : (tensor<4x3x1xf32>, tensor<4x1x1xf32>) -> tensor<4x3x1xf32>
  return %1 : tensor<4x3x1xf32>
}
