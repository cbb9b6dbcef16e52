// RUN: mps-opt %s --convert-mps-to-linalg | FileCheck %s
// RUN: mps-opt %s --mps-conversion-pipeline | FileCheck %s --check-prefix=STAGE

// STAGE-NOT: tosa.
// STAGE-NOT: mps.

// CHECK-LABEL: @floats_take_tosa
// CHECK: tosa.greater
func.func @floats_take_tosa(%a: tensor<4xf16>, %b: tensor<2x4xf16>) -> tensor<2x4xi1> {
  %c = "mps.greater"(%a, %b) : (tensor<4xf16>, tensor<2x4xf16>) -> tensor<2x4xi1>
  return %c : tensor<2x4xi1>
}

// CHECK-LABEL: @unsigned_stays_unsigned(%{{.*}}: tensor<4xi8>
// CHECK-NOT: tosa
// CHECK: arith.cmpi ult
func.func @unsigned_stays_unsigned(%a: tensor<4xui8>, %b: tensor<4xui8>) -> tensor<4xi1> {
  %c = "mps.greater"(%a, %b) : (tensor<4xui8>, tensor<4xui8>) -> tensor<4xi1>
  return %c : tensor<4xi1>
}

// CHECK-LABEL: @half_sums_in_single
// CHECK: iterator_types = ["reduction"]
// CHECK: arith.addf {{.*}} : f32
func.func @half_sums_in_single(%x: tensor<64xf16>) -> tensor<f16> {
  %y = "mps.reduction_mean"(%x) : (tensor<64xf16>) -> tensor<f16>
  return %y : tensor<f16>
}

// A weight is named, not copied, and an op that has no elements to compute gets
// no loop.
// CHECK-LABEL: @nothing_to_compute
// CHECK-NEXT: %[[W:.*]] = sched.weight dense<[1, 2, 3]> : tensor<3xsi32> as tensor<3xi32>
// CHECK-NEXT: %[[NONE:.*]] = tensor.empty() : tensor<0x3xi32>
// CHECK-NEXT: return %[[W]], %[[NONE]]
func.func @nothing_to_compute(%x: tensor<0x3xsi32>) -> (tensor<3xsi32>, tensor<0x3xsi32>) {
  %w = "mps.constant"() <{value = dense<[1, 2, 3]> : tensor<3xsi32>}> : () -> tensor<3xsi32>
  %y = "mps.add"(%x, %w) : (tensor<0x3xsi32>, tensor<3xsi32>) -> tensor<0x3xsi32>
  return %w, %y : tensor<3xsi32>, tensor<0x3xsi32>
}
