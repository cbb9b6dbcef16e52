// RUN: mps-opt %s --split-input-file --mps-graph-pipeline --mps-conversion-pipeline --canonicalize | FileCheck %s

// A cast saturates, so a clip to its own range is not done twice.
// CHECK-LABEL: func.func @clipped_cast
// CHECK-COUNT-1: linalg.generic
// CHECK-NOT: linalg.generic
!t = tensor<64xf32>
func.func @clipped_cast(%x: !t) -> tensor<64xui8> {
  %low = "mps.constant"() <{value = dense<0.0> : tensor<f32>}> : () -> tensor<f32>
  %high = "mps.constant"() <{value = dense<255.0> : tensor<f32>}> : () -> tensor<f32>
  %0 = "mps.maximum_with_nan_propagation"(%x, %low) : (!t, tensor<f32>) -> !t
  %1 = "mps.minimum_with_nan_propagation"(%0, %high) : (!t, tensor<f32>) -> !t
  %2 = "mps.cast"(%1) <{resultElementType = ui8}> : (!t) -> tensor<64xui8>
  return %2 : tensor<64xui8>
}

// -----

// The largest of all elements is found by rows first, which threads can share.
// CHECK-LABEL: func.func @largest
// CHECK: iterator_types = ["parallel", "reduction"]
// CHECK: arith.maxsi
// CHECK: iterator_types = [{{.*}}"reduction"
func.func @largest(%x: tensor<128x384xf32>) -> tensor<1x1xf32> {
  %axes = "mps.constant"() <{value = dense<[0, 1]> : tensor<2xsi32>}> : () -> tensor<2xsi32>
  %0 = "mps.reduction_max"(%x, %axes) <{keep_dims}> : (tensor<128x384xf32>, tensor<2xsi32>) -> tensor<1x1xf32>
  return %0 : tensor<1x1xf32>
}
